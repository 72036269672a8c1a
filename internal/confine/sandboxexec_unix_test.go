//go:build linux || darwin

package confine

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

const strangePath = `/Users/ada/a") (planted "`

func macFiles() view {
	return view{
		rules: map[string]access{
			"/System": readable, "/System/Volumes/Data": unreadable, "/opt": readable, "/opt/wake": hidden, "/opt/wake/work": writable,
			"/private/etc": readable, strangePath: readable,
		},
		links: map[string]string{"/etc": "private/etc"},
	}
}

// spelledOut is a profile without its comments, and with each parameter's value in its place.
func spelledOut(listed bool) string {
	text, options := sandboxProfile(macFiles(), listed)
	for _, option := range options {
		name, value, _ := strings.Cut(strings.TrimPrefix(option, "-D"), "=")
		text = strings.ReplaceAll(text, `(param "`+name+`")`, "<"+value+">")
	}
	return strings.Join(strings.Fields(regexp.MustCompile(`;.*`).ReplaceAllString(text, "")), " ")
}

func TestTheMacProfileIsWellFormed(t *testing.T) {
	text, options := sandboxProfile(macFiles(), false)
	if strings.Contains(text, "/Users") || strings.Contains(text, "/opt") || strings.Contains(text, "%!") {
		t.Errorf("a path is in the text:\n%s", text)
	}
	depth := 0
	for _, r := range regexp.MustCompile(`;.*|"[^"\n]*"`).ReplaceAllString(text, "") {
		if depth += map[rune]int{'(': 1, ')': -1}[r]; depth < 0 || r == '"' {
			t.Fatalf("a bracket or quote is unmatched:\n%s", text)
		}
	}
	for _, match := range regexp.MustCompile(`\(param "(\w+)"\)`).FindAllStringSubmatch(text, -1) {
		defines := func(option string) bool { return strings.HasPrefix(option, "-D"+match[1]+"=/") }
		if match[1] != "TERMINAL" && !slices.ContainsFunc(options, defines) { // the keeper adds that one
			t.Errorf("%s has no value", match[1])
		}
	}
	if depth != 0 || !strings.HasPrefix(text, "(version 1)\n(deny default)\n") {
		t.Errorf("got:\n%s", text)
	}
}

func TestTheMacProfileKeepsToWhatIsKnownOfSeatbelt(t *testing.T) {
	for why, forbidden := range map[string]string{
		"the keychain is all or nothing":                     `(?i)SecurityServer|securityd|keychain|com\.apple\.secd`,
		"Launch Services and Apple Events start programs":    `(?i)launchservices|lsopen|\.lsd\.|appleevent|coreservices`,
		"a sysctl shows other processes' variables":          `kern\.proc|sysctl-name-prefix "kern\."|allow sysctl(-read|\*)\)`,
		"a rule on the local address opens all that is sent": `network-outbound[^()]*\(local|allow network\*|network-outbound\)`,
		"unix sockets are allowed by path only":              `unix-socket\)`,
		"the per-user temp tree stays closed":                `var/folders|subpath "/(private|tmp|dev)"`,
		"a rule with no filter allows all of its kind":       `\(allow (default|mach-lookup|signal|file-[a-z*-]+|process-info\*|ipc-posix-shm)\)`,
		"a hidden path is not looked at":                     `metadata \(literal </System/Volumes`,
	} {
		if found := regexp.MustCompile(forbidden).FindString(spelledOut(false)); found != "" {
			t.Errorf("%s, but it has %s", why, found)
		}
	}
	const all = "file-read* file-map-executable process-exec"
	// The last rule that matches wins, so each exception comes after its folder.
	for why, inOrder := range map[string][]string{
		"Go's TLS needs trustd":             {`(global-name "com.apple.trustd.agent")`},
		"only processes inside are seen":    {"(deny process-info*)", "(allow process-info* (target same-sandbox))"},
		"other terminals stay closed":       {`(require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty"))`},
		"/System includes the data volume":  {"(allow " + all + " (subpath </System>))", "(deny " + all + " (subpath </System/Volumes/Data>))"},
		"a grant shows in a hidden folder":  {"(subpath </opt>)", "(deny " + all + " (subpath </opt/wake>))", "file-write*", "</opt/wake/work>"},
		"sockets work in writable folders":  {"(allow network-outbound (remote unix-socket (subpath </opt/wake/work>)))"},
		"a writable folder stays in place":  {"(deny file-write-unlink (literal </opt/wake/work>))"},
		"the way to a grant can be checked": {"metadata (literal </Users>)", "metadata (literal </etc>)", "metadata (literal </opt/wake>)"},
	} {
		rest := spelledOut(false)
		for _, part := range inOrder {
			_, after, found := strings.Cut(rest, part)
			if rest = after; !found {
				t.Errorf("%s, but it lacks %s", why, part)
			}
		}
	}
}

func TestTheMacProfileEnforcesListed(t *testing.T) {
	outward := regexp.MustCompile(`remote ip "\*|mDNSResponder|dnssd`)
	if !outward.MatchString(spelledOut(false)) || outward.MatchString(spelledOut(true)) ||
		!strings.Contains(spelledOut(true), `(allow network-outbound (remote ip "localhost:*"))`) {
		t.Errorf("got:\n%s", spelledOut(true))
	}
}

func TestTheMacCommandLineAndItsGaps(t *testing.T) {
	var mac mechanism = sandboxExec{}
	box := &Box{files: macFiles(), policy: Policy{Listed: true}}
	line := must(mac.describe(box)).SandboxExec
	if line[0] != "/usr/bin/sandbox-exec" || line[1] != "-p" || !strings.Contains(line[2], listedNetwork) || line[3] != "-DP0=/System" {
		t.Errorf("got %q", line)
	}
	if gaps := mac.gaps(box); !strings.Contains(gaps[0].What, "loopback") {
		t.Errorf("got %v", gaps)
	}
}

func TestEveryMacHidesItsDataVolume(t *testing.T) {
	if !slices.Contains(systemSecrets(), "/System/Volumes/Data") {
		t.Error("/System would show every file")
	}
}
