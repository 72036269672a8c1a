// Package config reads .github/wake.yml, chains and the machine's own config into
// checked values. Every problem is reported at once, each with its position.
// Begin with [ParseRepo], [ParseChain] or [Dirs.Machine].
package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"gopkg.in/yaml.v3"
)

const (
	maxProblems = 20
	// A problem may quote a value of any length.
	maxProblemRunes = 600
)

// document is a YAML file that is being read.
type document struct {
	path     string
	visits   int
	problems []error
	numbered map[int]bool // the lines whose comment starts like #12
}

func (d *document) fail(at *yaml.Node, format string, args ...any) {
	if len(d.problems) >= maxProblems {
		return
	}
	place := fmt.Sprintf("%s:%d:%d", d.path, at.Line, at.Column)
	d.problems = append(d.problems, fault.Misused.Errorf("%s: %s", place, abridge(fmt.Sprintf(format, args...))))
	if len(d.problems) == maxProblems {
		d.problems = append(d.problems, fault.Misused.Errorf("%s: checking stopped here; mend the problems above to see any others", place))
	}
}

// abridge makes one line of a problem, and keeps its end, which is the next step.
func abridge(problem string) string {
	runes := []rune(strings.ReplaceAll(problem, "\n", " "))
	if len(runes) <= maxProblemRunes {
		return string(runes)
	}
	return string(runes[:maxProblemRunes/2]) + "…" + string(runes[len(runes)-maxProblemRunes/2:])
}

// err says each problem once, though aliases and two checks can meet it again.
func (d *document) err() error {
	said := map[string]bool{}
	return errors.Join(slices.DeleteFunc(slices.Clone(d.problems), func(problem error) bool {
		again := said[problem.Error()]
		said[problem.Error()] = true
		return again
	})...)
}
