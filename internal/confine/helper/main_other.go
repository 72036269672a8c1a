//go:build !linux && !darwin

package helper

// Main has nothing to do where nothing confines.
func Main() {}
