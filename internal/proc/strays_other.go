//go:build !linux && !darwin && !windows

package proc

// processesWith finds nothing here, so only a command's group is ended.
func processesWith(string) []int { return nil }
