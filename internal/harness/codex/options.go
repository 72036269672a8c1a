package codex

import (
	"slices"
	"strings"
)

// values returns what the user's command gives for an option that has these names.
func values(command []string, names ...string) (found []string) {
	for i, word := range command {
		if name, value, joined := strings.Cut(word, "="); joined && slices.Contains(names, name) {
			found = append(found, value)
		} else if i > 0 && slices.Contains(names, command[i-1]) {
			found = append(found, word)
		}
	}
	return found
}

func option(command []string, names ...string) string {
	if found := values(command, names...); len(found) > 0 {
		return found[len(found)-1]
	}
	return ""
}

// override returns the value to which the user's command sets a key of config.toml.
func override(command []string, key string) (value string) {
	for _, setting := range values(command, "-c", "--config") {
		if text, ok := strings.CutPrefix(setting, key+"="); ok {
			value = strings.Trim(text, `"'`)
		}
	}
	return value
}
