package service

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// LastingProgram returns the path of this binary, for a file that will run it later. It prefers the name by
// which it was called: a package manager's link outlives the versioned file behind it.
func LastingProgram() (string, error) {
	program, err := os.Executable()
	own, statErr := os.Stat(program)
	called, _ := exec.LookPath(os.Args[0])
	if other, _ := os.Stat(called); os.SameFile(own, other) {
		program = called
	}
	program, absErr := filepath.Abs(program)
	if err = cmp.Or(err, statErr, absErr); err != nil {
		return "", fmt.Errorf("cannot find gh-wake's own file: %w", err)
	}
	return program, Spec{Program: program}.check()
}

// go run builds into a temporary folder, or into its cache.
var goRunFolder = regexp.MustCompile(`[/\\](go-build\d+|[0-9a-f]{64}-d)[/\\]`)
