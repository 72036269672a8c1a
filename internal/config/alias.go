package config

import (
	"github.com/goccy/go-yaml/ast"
)

const (
	// Aliases can make a small file mean a huge one.
	maxVisits     = 100_000
	bytesPerVisit = 16
)

// aliasBinder ties each alias to the last anchor of its name above it.
type aliasBinder struct {
	doc     *document
	anchors map[string]ast.Node
}

func (b aliasBinder) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case *ast.AnchorNode:
		b.anchors[n.Name.GetToken().Value] = n.Value
	case *ast.AliasNode:
		b.doc.aliases[n] = b.anchors[n.Value.GetToken().Value]
	}
	return b
}

// resolve follows anchors, aliases and tags. It returns nil for an empty value.
func (d *document) resolve(node ast.Node) ast.Node {
	for hops := 0; node != nil; hops++ {
		if d.visits > maxVisits || len(d.problems) >= maxProblems {
			return nil
		}
		if d.visits += weight(node); d.visits > maxVisits {
			d.fail(node, "aliases make this file larger than the limit of %d values; use fewer of them", maxVisits)
			return nil
		} else if hops > maxNesting {
			d.fail(node, "aliases lead in a circle, or more than %d levels deep; write the value out", maxNesting)
			return nil
		}
		switch n := node.(type) {
		case *ast.NullNode:
			return nil
		case *ast.AnchorNode:
			node = n.Value
		case *ast.TagNode:
			node = n.Value
		case *ast.AliasNode:
			if node = d.aliases[n]; node == nil {
				d.fail(n, `*%s refers to no anchor above it; if it is a pattern, put it in "quotes"`,
					n.Value.GetToken().Value)
			}
		default:
			return node
		}
	}
	return nil
}

// weight is what one use of a node counts towards maxVisits.
func weight(node ast.Node) int {
	switch n := node.(type) {
	case *ast.LiteralNode:
		return weight(n.Value)
	case *ast.MappingNode:
		total := 1
		for _, pair := range n.Values {
			total += weight(pair.Key)
		}
		return total
	}
	return 1 + len(node.GetToken().Value)/bytesPerVisit
}
