package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// processesWith lists the user's processes that were started with a variable.
func processesWith(variable string) (pids []int) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid()) // without it, only the group is ended
	for i := range processes {
		pid := int(processes[i].Proc.P_pid)
		block, err := unix.SysctlRaw("kern.procargs2", pid)
		if err == nil && pid != os.Getpid() && hasVariable(block, variable) {
			pids = append(pids, pid)
		}
	}
	return pids
}
