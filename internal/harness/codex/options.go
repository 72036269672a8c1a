package codex

import (
	"slices"
	"strings"
)

// option returns the last value that the user's command gives an option with one of these names. With a prefix,
// such as a key of -c, only values that begin with it count, and it is taken off.
func option(command []string, prefix string, names ...string) (last string) {
	for i, word := range command {
		name, value, joined := strings.Cut(word, "=")
		if !joined || !slices.Contains(names, name) {
			name, value = command[max(0, i-1)], word
		}
		if value, fits := strings.CutPrefix(value, prefix); fits && slices.Contains(names, name) {
			last = value
		}
	}
	return last
}
