package inside

import (
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/workspace/lfs"
)

// lastingKeys matches the settings that outlive a turn: what git found out about the file
// system, and what setup or the agent has set up and that names no command.
const lastingKeys = `^(core\.(filemode|symlinks|ignorecase|precomposeunicode|hookspath)` +
	`|submodule\..*\.(url|active)|branch\..*\.(remote|merge))$`

// pushURL has git run git-remote-wake, which says how work is published.
const pushURL = "wake::"

// config returns the text of the repository's settings, which are written afresh at every step.
func (r *repo) config() string {
	var c configText
	old := r.On(r.Repo.In(filepath.Dir(r.Dir))).Try()
	kept := old.Records("config", "--file", r.gitPath("config"), "--no-includes", "-z", "--get-regexp", lastingKeys)
	for _, record := range kept {
		key, value, ok := strings.Cut(record, "\n")
		if ok && !strings.HasPrefix(key, "branch."+r.Branch+".") && (key != "core.hookspath" || r.Hooks == "") {
			c.set(key, value)
		}
	}
	c.set("core.logAllRefUpdates", "true")
	c.set("gc.auto", "0")
	c.set("maintenance.auto", "false")
	c.set("user.name", r.Name)
	c.set("user.email", r.Email)
	if r.Hooks != "" {
		c.set("core.hooksPath", r.Hooks)
	}
	c.set("remote.origin.url", r.Remote)
	c.set("remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
	// A bare git push goes to the branch of the same name.
	c.set("push.default", "current")
	c.set("push.autoSetupRemote", "true")
	// Git would call an upstream that GitHub does not have yet "gone".
	if r.Branch != "" && r.OnGitHub {
		c.set("branch."+r.Branch+".remote", "origin")
		c.set("branch."+r.Branch+".merge", r.ref())
	}
	for _, setting := range lfsFilter() {
		c.set(setting[0], setting[1])
	}
	if r.Confined {
		r.confine(&c)
	} else if _, err := exec.LookPath("gh"); err == nil && r.Server != "" {
		// It comes after the user's own helpers, and lets the agent push where there are none.
		c.set("credential."+r.Server+".helper", "!gh auth git-credential")
	}
	return c.String()
}

func (r *repo) confine(c *configText) {
	c.set("url."+filepath.ToSlash(r.Mirror)+".insteadOf", r.Remote)
	c.set("remote.origin.pushurl", pushURL)
	if r.Server != "" {
		c.set("url."+pushURL+".pushInsteadOf", r.Server+"/")
	}
	c.set("commit.gpgSign", "false")
	c.set("tag.gpgSign", "false")
	c.set("lfs.url", fileURL(r.Mirror))
	c.set("lfs.skipDownloadErrors", "true")
}

// lfsFilter sets git-lfs up. Without that program it undoes the user's own filter, which would fail every checkout.
func lfsFilter() [][2]string {
	process, required, clean, smudge := "", "false", "", ""
	if lfs.Installed() {
		process, required = "git-lfs filter-process", "true"
		clean, smudge = "git-lfs clean -- %f", "git-lfs smudge -- %f"
	}
	return [][2]string{
		{"filter.lfs.process", process}, {"filter.lfs.required", required},
		{"filter.lfs.clean", clean}, {"filter.lfs.smudge", smudge},
	}
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// configText is a config file. Writing it at once saves a process for each setting.
type configText struct{ strings.Builder }

func (c *configText) set(key, value string) {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	section := key[:first]
	if first < last {
		section += ` "` + quote(key[first+1:last]) + `"`
	}
	fmt.Fprintf(&c.Builder, "[%s]\n\t%s = \"%s\"\n", section, key[last+1:], quote(value))
}
