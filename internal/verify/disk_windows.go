package verify

import (
	"math"

	"golang.org/x/sys/windows"
)

// freeBytes returns the room on a folder's disk. What cannot be measured is not limited.
func freeBytes(dir string) (free uint64) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil || windows.GetDiskFreeSpaceEx(name, &free, nil, nil) != nil {
		return math.MaxUint64
	}
	return free
}
