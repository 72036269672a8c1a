//go:build !linux

package helper

// Listeners finds none here, where the loopback is open anyway.
func Listeners() ([]Listener, error) { return nil, nil }
