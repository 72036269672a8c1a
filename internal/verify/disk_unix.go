//go:build !windows

package verify

import (
	"math"

	"golang.org/x/sys/unix"
)

// freeBytes returns the room on a folder's disk. What cannot be measured is not limited.
func freeBytes(dir string) uint64 {
	var disk unix.Statfs_t
	if unix.Statfs(dir, &disk) != nil {
		return math.MaxUint64
	}
	return disk.Bavail * uint64(disk.Bsize)
}
