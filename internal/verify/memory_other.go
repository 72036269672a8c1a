//go:build !linux

package verify

import "math"

// freeForFilesInMemory sets no limit, as only Linux keeps temporary files in memory.
func freeForFilesInMemory() uint64 { return math.MaxUint64 }
