package service

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
)

func gh() string { return cmp.Or(os.Getenv("GH_PATH"), "gh") }

// need is a program that a service must be able to start.
type need struct{ program, neededBy string }

func needs(machine config.Machine) []need {
	all := []need{{"git", "the bridge"}, {gh(), "the bridge"}}
	for _, sub := range machine.Subscriptions {
		if len(sub.Command) > 0 {
			all = append(all, need{sub.Command[0], string(sub.Agent)})
		}
	}
	if len(machine.Notify) > 0 {
		all = append(all, need{machine.Notify[0], "notify"})
	}
	return all
}

// searchPath adds the folder of each program that is named by its path, where
// its interpreter often is. Relative folders go: they would mean a workspace.
func searchPath(path string, needs []need, confines bool) string {
	folders := filepath.SplitList(path)
	for _, need := range needs {
		// A confined turn can read the folders of PATH, and a script may lie among any files.
		if folder := filepath.Dir(need.program); filepath.Base(folder) == "bin" || !confines {
			folders = append(folders, folder)
		}
	}
	var kept []string
	for _, folder := range folders {
		if filepath.IsAbs(folder) && !slices.Contains(kept, folder) {
			kept = append(kept, folder)
		}
	}
	return strings.Join(kept, string(filepath.ListSeparator))
}

// startable reports whether a program can be started with a PATH.
func startable(program, path string) bool {
	folders := filepath.SplitList(path)
	if filepath.IsAbs(program) {
		folders = []string{""}
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, err := exec.LookPath(filepath.Join(folder, program))
		return err == nil
	})
}
