package home

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake/list"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"
)

// Hidden lists the folders that stay hidden even where they lie among the system's or a toolchain's.
func Hidden(dirs config.Dirs, checkout string) []string {
	hidden := append([]string{dirs.Config, dirs.Cache, dirs.State, ghconfig.ConfigDir(), checkout}, runnerFolders()...)
	for _, d := range catalog.Named() {
		hidden = append(hidden, os.Getenv(d.Folder.Variable))
	}
	// The user's home is hidden anyway, all but its toolchains.
	own, _ := os.UserHomeDir()
	hidden = slices.DeleteFunc(hidden, func(dir string) bool {
		return !filepath.IsAbs(dir) || own != "" && harness.Within(dir, own)
	})
	return list.SortedSet(hidden)
}

// runnerFolders lists where a runner of GitHub Actions keeps its credentials, the job's
// secrets, and files whose content it will later run.
func runnerFolders() (folders []string) {
	temp := os.Getenv("RUNNER_TEMP")
	if !filepath.IsAbs(temp) {
		return nil
	}
	folders = []string{temp, filepath.Join(filepath.Dir(temp), "_actions"), runnerProcessFolder()}
	for _, name := range []string{"GITHUB_WORKSPACE", "RUNNER_WORKSPACE", "GITHUB_ACTION_PATH"} {
		folders = append(folders, os.Getenv(name))
	}
	for _, name := range []string{"GITHUB_ENV", "GITHUB_EVENT_PATH"} {
		folders = append(folders, filepath.Dir(os.Getenv(name)))
	}
	for dir := temp; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".runner")); err == nil {
			folders = append(folders, dir)
		}
	}
	return folders
}

// runnerProcessFolder finds the install folder by this process's ancestors, as the
// runner's work may be elsewhere. It finds none on a system without /proc.
func runnerProcessFolder() string {
	for pid := strconv.Itoa(os.Getppid()); pid != "0" && pid != ""; {
		if program, _ := os.Readlink(filepath.Join("/proc", pid, "exe")); filepath.Base(program) == "Runner.Worker" {
			return filepath.Dir(filepath.Dir(program))
		}
		status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		pid, _, _ = strings.Cut(rest, "\n")
	}
	return ""
}
