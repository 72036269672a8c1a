//go:build !linux && !darwin

package proc

import "errors"

// IDs finds no process here, so only a command's group is ended.
func IDs() []int { return nil }

// Environment cannot be read here.
func Environment(int) ([]byte, error) { return nil, errors.ErrUnsupported }
