package join

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
)

// parsePath also takes a path that is relative to the current folder.
func parsePath(text string) (string, error) {
	if !strings.HasPrefix(text, "~") {
		text, _ = filepath.Abs(text) // it fails only where the current folder is gone
	}
	return config.ParseGrantedPath(text)
}

// checkGrants refuses what would hand an agent its person's rights on GitHub, or gh-wake's own files.
func checkGrants(dirs config.Dirs, sub config.Subscription) error {
	private := home.Of(dirs, sub)
	if _, err := private.Policy(); err != nil {
		return err
	}
	for _, name := range sub.Env {
		if private.HasBridgeToken(os.Getenv(name)) {
			return fmt.Errorf("%s holds your token for GitHub; leave it out, or choose --permissions bypass", name)
		} else if slices.Contains(catalog.Of(sub).Login.Billing, name) {
			return fmt.Errorf(
				"%s changes who pays, and setup and tests must not have it; use --billing-env %[1]s", name)
		}
	}
	return nil
}

// These hold other credentials, which a build may well need.
var credentials = []string{
	".aws", ".azure", ".config/gcloud", ".kube", ".docker", ".gnupg", ".netrc", ".npmrc", ".pypirc",
	".cargo/credentials.toml", ".m2/settings.xml", ".gradle/gradle.properties", ".gitconfig",
	".claude/.credentials.json", ".claude.json", ".codex/auth.json", ".gemini/oauth_creds.json",
	".copilot/config.json", ".local/share/opencode/auth.json",
}

// GrantDoubts names the grants that reach further than they may seem to, or nowhere.
// It leaves out the paths of which a gap has told.
func GrantDoubts(sub config.Subscription, told []confine.Gap) (doubts []Doubt) {
	doubt := func(flag, format string, args ...any) {
		cure := fmt.Sprintf("if that is not meant, run: gh wake join %s --%s ''", sub.Agent, flag)
		doubts = append(doubts, Doubt{fmt.Sprintf(format, args...), cure})
	}
	for i, path := range slices.Concat(sub.Read, sub.Write) {
		flag := "read"
		if i >= len(sub.Read) {
			flag = "write"
		}
		switch _, err := os.Stat(path); {
		case slices.ContainsFunc(told, func(gap confine.Gap) bool {
			return strings.Contains(gap.What, flag+" "+path+" ")
		}):
		case err != nil:
			doubt(flag, "%s is granted to %s, but does not exist", path, sub.Agent)
		case heldIn(path) != "":
			doubt(flag, "%s can read the credentials in %s, and send them anywhere", sub.Agent, heldIn(path))
		case flag == "write" && runsLater(sub, path):
			doubt(flag, "what %s writes in %s may later run unconfined", sub.Agent, path)
		}
	}
	for _, name := range sub.Env {
		if value := os.Getenv(name); value == "" {
			doubt("env", "%s is granted to %s, but is not set here", name, sub.Agent)
		} else if home.HasGitHubToken(value) {
			doubt("env", "%s holds a token for GitHub, and %s can do all that it allows", name, sub.Agent)
		}
	}
	return doubts
}

// heldIn returns a place with credentials that a grant shows.
func heldIn(path string) string {
	own, _ := os.UserHomeDir()
	for _, name := range credentials {
		place := filepath.Join(own, filepath.FromSlash(name))
		if _, err := os.Lstat(place); err == nil && harness.Overlap(path, place) {
			return place
		}
	}
	return ""
}

func runsLater(sub config.Subscription, path string) bool {
	return slices.ContainsFunc(append(filepath.SplitList(os.Getenv("PATH")), sub.Checkout), func(dir string) bool {
		return filepath.IsAbs(dir) && harness.Overlap(path, dir)
	})
}
