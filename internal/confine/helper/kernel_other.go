//go:build !linux

package helper

// Inspect finds nothing here, as only Linux has Landlock.
func Inspect() Kernel { return Kernel{} }

// Listeners finds none here, where the loopback is open anyway.
func Listeners() ([]Listener, error) { return nil, nil }
