package join

import (
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/home"
)

// ParseLocalCommand reads a command line of this machine's, whose paths are those of the current folder.
func ParseLocalCommand(line string) ([]string, error) {
	command, err := config.ParseCommand(line)
	if err != nil {
		return nil, err
	}
	return anchor(command)
}

// anchor makes a command's paths absolute, as it will run in another folder.
func anchor(command []string) (anchored []string, err error) {
	anchored = slices.Clone(command)
	for i, argument := range command {
		if i == 0 && filepath.Base(argument) != argument || i > 0 && home.IsScript(argument) {
			if anchored[i], err = filepath.Abs(argument); err != nil {
				return nil, err
			}
		}
	}
	return anchored, nil
}
