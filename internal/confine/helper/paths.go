package helper

import (
	"io/fs"
	"slices"
	"strings"
)

// Within reports whether a clean path is one of the folders or lies below one.
// If a folder ends in a slash, only what lies below it counts.
func Within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rest, found := strings.CutPrefix(path, folder)
		return found && (rest == "" || rest[0] == '/' || strings.HasSuffix(folder, "/"))
	})
}

// IsProgram reports whether a file can be run.
func IsProgram(info fs.FileInfo) bool { return info.Mode().IsRegular() && info.Mode()&0o111 != 0 }
