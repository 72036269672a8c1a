package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/git"
)

// nobody commits where neither git nor the spec names anyone. Its address can belong to no account.
var nobody = Identity{Name: "gh-wake", Email: "gh-wake@example.invalid"}

// user is what a workspace takes from the user's git settings.
type user struct {
	Identity
	hooks   string      // a folder in the tree
	signs   bool        // commits
	signing [][2]string // the settings for that
}

// readUser asks the checkout, which also knows the global settings. Without one it asks the script's repository.
func readUser(s git.Script, spec Spec) (u user) {
	if info, err := os.Stat(spec.Checkout); err == nil && info.IsDir() {
		s = s.On(git.Repo{Dir: spec.Checkout})
	}
	ident := s.On(s.Repo.With("user.useConfigOnly", "true")).Try().Run("var", "GIT_AUTHOR_IDENT")
	name, rest, _ := strings.Cut(ident, " <")
	email, _, _ := strings.Cut(rest, ">")
	u.Identity = Identity{
		cmp.Or(name, spec.Identity.Name, nobody.Name), cmp.Or(email, spec.Identity.Email, nobody.Email),
	}

	wanted := `^(core\.hookspath|commit\.gpgsign|user\.signingkey|gpg\..*)$`
	fields := s.Try().Records("config", "--show-scope", "-z", "--get-regexp", wanted)
	for i := 0; i+1 < len(fields); i += 2 {
		switch key, value, _ := strings.Cut(fields[i+1], "\n"); key {
		case "core.hookspath":
			// The package git sets it too, for its own commands.
			if fields[i] != "command" && spec.Branch != "" {
				u.hooks = inTree(spec.Checkout, value)
			}
		case "commit.gpgsign":
			u.signs = s.Try().Run("config", "--type=bool", key) == "true"
		default:
			u.signing = append(u.signing, [2]string{key, value})
		}
	}
	return u
}

// inTree returns a folder's path in the checkout's tree, or nothing if it lies elsewhere.
func inTree(checkout, folder string) string {
	if filepath.IsAbs(folder) {
		folder, _ = filepath.Rel(checkout, folder) // nothing is no local path
	}
	name := filepath.ToSlash(filepath.Clean(folder))
	if !filepath.IsLocal(folder) || name == "." || name[0] == '~' || strings.HasPrefix(name+"/", ".git/") {
		return ""
	}
	return name
}

func (u user) person(date string) git.Person {
	return git.Person{Name: u.Name, Email: u.Email, Date: date}
}
