// Package proc runs a tree of processes that ends with its command, and with the bridge
// that started it. Begin with [Run]. It knows nothing of agents.
package proc

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Detach starts a command that outlives this process and shares nothing with it.
func Detach(argv ...string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.SysProcAttr = os.TempDir(), detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// Lookup returns the value of a variable in a list of NAME=value, where the last one counts.
func Lookup(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
