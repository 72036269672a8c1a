package brief

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
)

// Library is what a repository has for its agents.
type Library struct {
	Files     []File // its rules, without those that the harness loads by itself
	Skills    []File
	Protocols map[Protocol]string // those that it replaces
}

// MaxFileBytes is the size of the largest file that a brief draws on.
const MaxFileBytes = 1 << 20

// File is one of a repository.
type File struct {
	Path, Text string
}

// Unloaded leaves out the files that a harness loads by itself, those that such a
// file imports, and any that is only another's copy or link.
func Unloaded(files []File, loaded []string) (kept []File) {
	had := list.Only(files, func(file File) bool { return slices.Contains(loaded, file.Path) })
	for _, file := range files {
		repeats := func(other File) bool { return other.Text == file.Text }
		imports := func(other File) bool {
			return other.Path == "CLAUDE.md" &&
				slices.Contains(strings.Fields(strings.ReplaceAll(other.Text, "@./", "@")), "@"+file.Path)
		}
		if !slices.ContainsFunc(slices.Concat(had, kept), repeats) && !slices.ContainsFunc(had, imports) {
			kept = append(kept, file)
		}
	}
	return kept
}
