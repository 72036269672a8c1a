package config

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

// Awake says when a bridge with work keeps its machine from sleeping.
type Awake string

// The values of stay-awake.
const (
	AwakeOnMains Awake = "mains"
	AwakeAlways  Awake = "always"
	AwakeOff     Awake = "off"
)

func parseAwake(text string) (Awake, error) {
	switch when := Awake(strings.ToLower(text)); when {
	case AwakeOnMains, AwakeAlways, AwakeOff:
		return when, nil
	}
	on, err := ParseSwitch(text)
	if err != nil {
		return "", fmt.Errorf("%q is not allowed; use mains, always or off", text)
	} else if on {
		return AwakeOnMains, nil
	}
	return AwakeOff, nil
}

// StaysAwake returns stay-awake, which WAKE_STAY_AWAKE=off outranks.
func (m Machine) StaysAwake() Awake {
	if when, _ := parseAwake(os.Getenv("WAKE_STAY_AWAKE")); when == AwakeOff {
		return when
	}
	return cmp.Or(m.StayAwake, AwakeOnMains)
}
