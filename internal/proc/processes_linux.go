package proc

import (
	"os"
	"strconv"
)

// IDs lists the processes, among them all of the user's.
func IDs() (pids []int) {
	entries, _ := os.ReadDir("/proc") // without it, only a command's group is ended
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Environment returns the variables with which a process was started, each followed by a zero byte.
func Environment(pid int) ([]byte, error) {
	return os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
}
