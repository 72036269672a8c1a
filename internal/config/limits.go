package config

import (
	"io"
	"os"

	"gopkg.in/yaml.v3"
)

const (
	maxBytes   = 128 << 10
	maxNesting = 16
	// Aliases can make a small file mean a huge one, so each use of a value is counted.
	maxVisits     = 100_000
	bytesPerVisit = 16
)

const tooDeep = "this is nested more than %d levels deep; flatten it"

// ReadFile reads no more of a file than it takes to refuse one that is too large.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// resolve follows an alias. It returns nil for an empty value, and for all values once a limit is passed.
func (d *document) resolve(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		node = node.Alias
	}
	if d.visits > maxVisits || len(d.problems) >= maxProblems {
		return nil
	}
	d.visits += weight(node)
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		d.visits += weight(node.Content[i])
	}
	if d.visits > maxVisits {
		d.fail(node, "aliases make this file larger than the limit of %d values; use fewer of them", maxVisits)
		return nil
	} else if isEmpty(node) {
		return nil
	}
	return node
}

func weight(node *yaml.Node) int { return 1 + len(node.Value)/bytesPerVisit }

func isEmpty(node *yaml.Node) bool { return node.Tag == "!!null" }
