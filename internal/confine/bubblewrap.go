package confine

import (
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
)

// bubblewrap gives a command namespaces of its own, and a root that holds only what it may see.
type bubblewrap struct{ program string }

// The keeper is the first process inside, so that all end with it. The front starts the new session.
var namespaces = []string{
	"--unshare-user-try", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-net", "--unshare-cgroup-try",
	"--as-pid-1", "--cap-drop", "ALL",
}

// scratchFolders are empty and writable for each command, for programs that ignore TMPDIR.
var scratchFolders = []string{"/tmp", "/var/tmp"}

func (bubblewrap) name() Mechanism { return Bubblewrap }

func (w bubblewrap) describe(b *Box) (helper.Spec, error) {
	line := slices.Concat([]string{w.program}, namespaces, mounts(b.files))
	for _, host := range b.policy.Hosts {
		if !host.Loopback() || host.Port == 0 || host.Port >= helper.FirstFreePort {
			continue
		} else if os.Getuid() != 0 {
			return helper.Spec{},
				Unavailable{"under bubblewrap, only root can make " + host.String() + " answer inside",
					"move that service to a port above 1023, or set " + Variable + "=landlock"}
		}
		line = append(line, "--cap-add", "CAP_NET_BIND_SERVICE") // for the keeper alone
	}
	return helper.Spec{Bubblewrap: append(line, "--chdir", "/", "--", b.self)}, nil
}

// mounts builds the root from nothing. What is hidden is absent, or else covered.
func mounts(files view) (args []string) {
	args = []string{"--dev", "/dev"}
	covered := append([]string{"/"}, standIns(files)...)
	for _, folder := range slices.Concat(scratchFolders, covered[1:]) {
		args = append(args, "--tmpfs", folder)
	}
	for _, path := range files.paths() {
		info, err := os.Lstat(path)
		switch rule := files.rules[path]; {
		case err != nil || helper.Within(path, "/proc"):
		case rule == writable && helper.Within(path, "/dev"):
			args = append(args, "--dev-bind", path, path)
		case rule == writable:
			args = append(args, "--bind", path, path)
		case rule == readable:
			args = append(args, "--ro-bind-try", path, path)
		case files.above(path) < readable:
		case info.IsDir():
			args, covered = append(args, "--tmpfs", path), append(covered, path)
		default:
			args = append(args, "--ro-bind", os.DevNull, path)
		}
	}
	for _, link := range slices.Sorted(maps.Keys(files.links)) {
		if files.at(link) < readable && !helper.Within(link, "/proc", "/dev") {
			args = append(args, "--symlink", files.links[link], link)
		}
	}
	args = append(args, "--proc", "/proc")
	// A write to an empty stand-in would seem to succeed, and be lost.
	for _, path := range covered {
		args = append(args, "--remount-ro", path)
	}
	return args
}

// standIns are the folders in the scratch folders that exist inside only because they lead to a grant.
func standIns(files view) (folders []string) {
	for _, path := range files.pathsAndLinks() {
		for _, scratch := range scratchFolders {
			below, isBelow := strings.CutPrefix(path, scratch+"/")
			if first, _, deep := strings.Cut(below, "/"); isBelow && deep && files.at(scratch+"/"+first) < readable {
				folders = append(folders, scratch+"/"+first)
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func (bubblewrap) gaps(*Box) []Gap { return nil }
