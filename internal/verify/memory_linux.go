package verify

import (
	"math"

	"golang.org/x/sys/unix"
)

// freeForFilesInMemory returns the room of all tmpfs together. Each may take half of the memory, so two could take all.
func freeForFilesInMemory() uint64 {
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) != nil {
		return math.MaxUint64
	}
	half, used := uint64(system.Totalram)/2, uint64(system.Sharedram) //nolint:unconvert // for 32 bits
	return (max(half, used) - used) * uint64(system.Unit)
}
