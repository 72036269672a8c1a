package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// IDs lists the user's processes.
func IDs() (pids []int) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid()) // without it, only the group is ended
	for i := range processes {
		pids = append(pids, int(processes[i].Proc.P_pid))
	}
	return pids
}

// Environment returns the arguments and variables with which a process was started, each followed by a zero byte.
func Environment(pid int) ([]byte, error) { return unix.SysctlRaw("kern.procargs2", pid) }
