package confine

import (
	"fmt"
	"io/fs"
	"os"

	"example.com/gh-wake/internal/confine/helper"
)

// landlock confines a command that shares the machine's namespaces.
type landlock struct {
	helper.Kernel
	obstacle Unavailable // why bubblewrap is not used
}

func (landlock) name() Mechanism { return Landlock }

// needsBubblewrap is the error for what this kernel cannot do without namespaces.
func (l landlock) needsBubblewrap(what string) Unavailable {
	return Unavailable{what + " needs bubblewrap on this machine, but " + l.obstacle.Cause, l.obstacle.Cure}
}

func (l landlock) describe(b *Box) (helper.Spec, error) {
	if b.policy.Listed && !l.Sockets {
		return helper.Spec{}, l.needsBubblewrap("--network listed")
	}
	rules := helper.Landlock{Kernel: l.Kernel, Read: []string{"/proc"}, NoUDP: b.policy.Listed}
	for _, path := range b.policy.Write {
		if isSocket(path) && !l.UnixSockets() {
			return helper.Spec{}, l.needsBubblewrap(fmt.Sprintf("--write %s, which is a socket,", path))
		}
	}
	for _, path := range b.files.paths() {
		switch b.files.rules[path] {
		case writable:
			rules.Write = append(rules.Write, path)
		case readable:
			read, list := b.files.split(path)
			rules.Read, rules.List = append(rules.Read, read...), append(rules.List, list...)
		}
	}
	return helper.Spec{Landlock: &rules}, nil
}

func isSocket(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeSocket != 0
}

func (l landlock) gaps(b *Box) (gaps []Gap) {
	add := func(applies bool, what string) {
		if applies {
			gaps = append(gaps, Gap{What: what, Cure: l.obstacle.Error()})
		}
	}
	add(l.OnlyPorts(), "A command that ignores the proxy reaches your private network on ports above 1023, "+
		"servers on this machine that start after it, and all UDP services")
	add(!l.Sockets && !l.OnlyPorts(), "A command that ignores the proxy reaches this machine's TCP and UDP services, "+
		"its private network and a cloud's metadata address, which may hand out credentials")
	add(l.Sockets && !b.policy.Listed, "A command can send UDP to this machine and its private network")
	add(!l.Calls && l.ABI < helper.ABISignals, "A command can signal your other processes, and so also end the helper "+
		"that would end it")
	add(!l.Calls, "A command can change the mode of your files, although not read or write them")
	add(true, "A command can see other processes' command lines, learn whether a file exists and change its times "+
		"and group, and open your other terminals and the files in /dev/shm whose names it knows")
	add(!l.UnixSockets(), "Tests that use unix sockets fail")
	add(l.ABI < helper.ABIMove, "Moving or linking a file into another folder fails, unless the program then copies it")
	add(true, "Programs fail that write to /tmp in spite of TMPDIR, "+
		"or that need System V's shared memory, as PostgreSQL does")
	return gaps
}
