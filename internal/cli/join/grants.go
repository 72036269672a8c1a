package join

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/wake"
)

// parsePath also takes a path that is relative to the current folder.
func parsePath(text string) (string, error) {
	if !strings.HasPrefix(text, "~") {
		text, _ = filepath.Abs(text) // it fails only where the current folder is gone
	}
	return config.ParseGrantedPath(text)
}

// Refusals lists the grants that would hand an agent its person's rights on GitHub, or gh-wake's own files.
func Refusals(dirs config.Dirs, sub config.Subscription) (refusals []Doubt) {
	refuse := func(flag, value, holds string) {
		refusals = append(refusals, Doubt{
			fmt.Sprintf("--%s %s would hand %s %s", flag, value, sub.Agent, holds),
			fmt.Sprintf("grant something narrower after --%s '', or choose --permissions bypass", flag),
		})
	}
	for _, path := range sub.Read {
		if holds := home.Exposes(dirs, path); holds != "" {
			refuse("read", path, holds)
		}
	}
	for _, path := range sub.Write {
		if holds := home.Exposes(dirs, path); holds != "" {
			refuse("write", path, holds)
		}
	}
	for _, name := range sub.Env {
		if home.Of(dirs, sub).IsBridges(os.Getenv(name)) {
			refuse("env", name, "your token for GitHub")
		}
	}
	return refusals
}

func refusalOf(dirs config.Dirs, sub config.Subscription) error {
	if refusals := Refusals(dirs, sub); len(refusals) > 0 {
		return wake.Misused.Errorf("%s", refusals[0])
	}
	for _, name := range sub.Env {
		if slices.Contains(catalog.Of(sub).Login.Billing, name) {
			return wake.Misused.Errorf("%s changes who pays, and setup and tests must not have it; use --billing-env %[1]s", name)
		}
	}
	return nil
}

// These hold other credentials, which a build may well need.
var credentials = []string{
	".aws", ".azure", ".config/gcloud", ".kube", ".docker", ".gnupg", ".netrc", ".npmrc", ".pypirc", ".cargo/credentials.toml",
	".m2/settings.xml", ".gradle/gradle.properties", ".gitconfig", ".claude/.credentials.json", ".claude.json", ".codex/auth.json",
	".gemini/oauth_creds.json", ".copilot/config.json", ".local/share/opencode/auth.json",
}

// GrantDoubts names the grants that reach further than they may seem to, or nowhere.
func GrantDoubts(sub config.Subscription) (doubts []Doubt) {
	doubt := func(flag, format string, args ...any) {
		cure := fmt.Sprintf("if that is not meant, run: gh wake join %s --%s ''", sub.Agent, flag)
		doubts = append(doubts, Doubt{fmt.Sprintf(format, args...), cure})
	}
	for i, path := range slices.Concat(sub.Read, sub.Write) {
		flag := "read"
		if i >= len(sub.Read) {
			flag = "write"
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			doubt(flag, "%s is granted to %s, but does not exist", path, sub.Agent)
		case info.Mode()&os.ModeSocket != 0 && isContainerSocket(path):
			doubt(flag, "%s ends the confinement of %s: a container can mount any file of this machine", path, sub.Agent)
		case heldIn(path) != "":
			doubt(flag, "%s can read the credentials in %s, and send them anywhere", sub.Agent, heldIn(path))
		case flag == "write" && runsLater(sub, path):
			doubt(flag, "what %s writes in %s may later run unconfined", sub.Agent, path)
		}
	}
	for _, name := range sub.Env {
		if value := os.Getenv(name); value == "" {
			doubt("env", "%s is granted to %s, but is not set here", name, sub.Agent)
		} else if home.LooksLikeGitHubs(value) {
			doubt("env", "%s holds a token for GitHub, and %s can do all that it allows", name, sub.Agent)
		}
	}
	return doubts
}

func isContainerSocket(path string) bool {
	return harness.Matches(filepath.Base(path), []string{"docker*.sock", "podman*.sock", "containerd*.sock"})
}

// heldIn returns a place with credentials that a grant shows.
func heldIn(path string) string {
	own, _ := os.UserHomeDir()
	for _, name := range credentials {
		place := filepath.Join(own, filepath.FromSlash(name))
		if _, err := os.Lstat(place); err == nil && (harness.Within(path, place) || harness.Within(place, path)) {
			return place
		}
	}
	return ""
}

func runsLater(sub config.Subscription, path string) bool {
	return slices.ContainsFunc(append(filepath.SplitList(os.Getenv("PATH")), sub.Checkout), func(dir string) bool {
		return filepath.IsAbs(dir) && (harness.Within(path, dir) || harness.Within(dir, path))
	})
}
