package confine

import (
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/confine/helper"
)

// sandboxExec confines a command on macOS.
type sandboxExec struct{}

const sandboxExecPath = "/usr/bin/sandbox-exec"

//go:embed base.sb
var baseProfile string

func (sandboxExec) name() Mechanism { return SandboxExec }

func (sandboxExec) describe(b *Box) (helper.Spec, error) {
	text, parameters := sandboxProfile(b.files, b.policy.Listed)
	return helper.Spec{SandboxExec: append([]string{sandboxExecPath, "-p", text}, parameters...)}, nil
}

// pathRules has the rules for a path with each access. Of the rules that match, the last wins.
// Connecting to a socket counts as using the network, and not a file.
var pathRules = map[access]string{
	hidden:     "(deny file-read* file-map-executable process-exec (subpath %s))\n",
	unreadable: "(deny file-read* file-map-executable process-exec (subpath %s))\n",
	readable:   "(allow file-read* file-map-executable process-exec (subpath %s))\n",
	writable: "(allow file-read* file-write* file-map-executable process-exec (subpath %[1]s))\n" +
		"(allow network-bind network-inbound (local unix-socket (subpath %[1]s)))\n" +
		"(allow network-outbound (remote unix-socket (subpath %[1]s)))\n" +
		// Otherwise the folder could be swapped for a link, which the next box would follow.
		"(deny file-write-unlink (literal %[1]s))\n",
}

const (
	// An outbound rule on the local address would open everything.
	openNetwork = `(allow network-outbound (remote ip "*:*"))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.dnssd.service"))
`
	listedNetwork = `(allow network-outbound (remote ip "localhost:*"))
`
)

// sandboxProfile returns a profile and its options. No path is in its text, so none can change its meaning.
func sandboxProfile(files view, listed bool) (text string, options []string) {
	text = baseProfile + openNetwork
	if listed {
		text = baseProfile + listedNetwork
	}
	rule := func(format, path string) {
		name := fmt.Sprintf("P%d", len(options))
		options = append(options, "-D"+name+"="+path)
		text += fmt.Sprintf(format, `(param "`+name+`")`)
	}
	for _, path := range files.paths() {
		rule(pathRules[files.rules[path]], path)
	}
	// Programs look at each folder and link that leads to a file.
	onTheWay := map[string]bool{}
	for _, path := range files.pathsAndLinks() {
		if files.links[path] == "" && files.rules[path] < readable {
			continue
		}
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			onTheWay[path] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(onTheWay)) {
		if files.at(path) < readable {
			rule("(allow file-read-metadata (literal %s))\n", path)
		}
	}
	return text, options
}

func (sandboxExec) gaps(b *Box) []Gap {
	const cure = "run gh-wake on Linux, for example in a virtual machine"
	network := "A command that ignores the proxy reaches this machine's services and its private network"
	if b.policy.Listed {
		network = "A command reaches the services on this machine's loopback, " +
			"and can leak data through certificate checks"
	}
	return []Gap{
		{What: network, Cure: cure},
		{
			What: "A process that leaves its session and clears its variables outlives the turn, still confined",
			Cure: cure,
		},
	}
}
