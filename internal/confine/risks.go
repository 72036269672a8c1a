package confine

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/confine/helper"
)

// engineSocket matches the sockets that start a container with any of the machine's files in it.
var engineSocket = regexp.MustCompile(`/(docker|podman|containerd|crio)[^/]*\.sock$|/(lxd|incus)/unix\.socket$`)

// grantGaps names the grants that end the confinement.
func (b *Box) grantGaps() (gaps []Gap) {
	for flag, paths := range map[string][]string{"--read": b.policy.Read, "--write": b.policy.Write} {
		for _, path := range paths {
			if what := b.givesAway(path); what != "" {
				gaps = append(gaps, Gap{
					What: flag + " " + path + " gives a command " + what + ", which ends the confinement",
					Cure: "join without " + flag + " " + path, Ends: true,
				})
			}
		}
	}
	slices.SortFunc(gaps, func(a, b Gap) int { return strings.Compare(a.What, b.What) })
	return gaps
}

func (b *Box) givesAway(path string) string {
	to, trusted := b.files.follow(path)
	if !trusted || to.info == nil {
		return ""
	}
	writes := b.files.at(to.real) == writable
	// Under bubblewrap, a socket that can be seen can be used.
	connects := writes || b.mechanism.name() == Bubblewrap
	sockets := []string{path, to.real, filepath.Join(to.real, "docker.sock"), filepath.Join(to.real, "podman.sock")}
	if connects && slices.ContainsFunc(sockets, func(s string) bool {
		return engineSocket.MatchString(s) && isSocket(s)
	}) {
		return "Docker or another container engine"
	}
	shown := func(kept string) bool {
		secret, _ := (view{}).follow(kept)
		return secret.info != nil && helper.Within(secret.real, to.real) && b.files.at(secret.real) >= readable
	}
	if slices.ContainsFunc(b.credentials(), shown) {
		return "your credentials"
	} else if writes && slices.ContainsFunc(b.policy.Hide, shown) {
		return "files that were to stay hidden"
	} else if writes && slices.ContainsFunc(append(b.searchPath(), b.self), shown) {
		return "programs that you later run unconfined"
	}
	return ""
}
