package proc

import (
	"os"
	"strconv"
)

// processesWith lists the user's processes that were started with a variable.
func processesWith(variable string) (pids []int) {
	entries, _ := os.ReadDir("/proc") // without it, only the group is ended
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == os.Getpid() {
			continue
		}
		environment, err := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if err == nil && hasVariable(environment, variable) {
			pids = append(pids, pid)
		}
	}
	return pids
}
