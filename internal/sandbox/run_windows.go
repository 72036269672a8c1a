package sandbox

import "os"

const executableSuffix = ".exe"

// The console sends Ctrl-C to the command itself, and Windows has no other
// signal to pass on.
func forward(process *os.Process, signal os.Signal) {
	if signal != os.Interrupt {
		_ = process.Kill() // It fails only if the command has just ended.
	}
}
