package config

import (
	"fmt"
	"strconv"
	"strings"
)

const maxCount = 1_000_000

// ParseSwitch reads on or off, in any of their usual spellings.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "true", "yes":
		return true, nil
	case "off", "false", "no":
		return false, nil
	}
	return false, fmt.Errorf("%q is not allowed; use on or off", text)
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxCount {
		return 0, fmt.Errorf("%q is not allowed; use a whole number from 1 to %d", text, maxCount)
	}
	return count, nil
}
