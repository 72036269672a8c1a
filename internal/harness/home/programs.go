package home

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/confine"
)

var scriptExtensions = []string{
	".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1", ".jar",
}

// allowCommand lets a command of the machine's config start. A relative path is one in the workspace,
// and a program that is missing now may come with an earlier step of the setup.
func allowCommand(policy *confine.Policy, command []string) {
	for i, word := range command {
		switch {
		case i > 0 && filepath.IsAbs(word) && IsScript(word):
			policy.Read = append(policy.Read, word)
		case i > 0 || filepath.Base(word) != word && !filepath.IsAbs(word):
		default:
			if program, err := exec.LookPath(word); err == nil {
				policy.Programs = append(policy.Programs, program)
			}
		}
	}
}

// IsScript reports whether an argument names a script, as in "sh agent.sh". Any other file needs --read.
func IsScript(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	} else if slices.Contains(scriptExtensions, filepath.Ext(path)) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 2))
	return string(start) == "#!"
}
