package graphql

import (
	"github.com/vektah/gqlparser/v2/ast"

	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

const maxQueryNodes = 500_000

// cost follows what a query asks for, not what comes back.
type cost struct{ fetches, nodes int }

func (c cost) points() int { return max(1, (c.fetches+50)/100) }

// costOf prices a selection on each of so many parents. An object has one
// type, so of the fragments on different types only the dearest counts.
func (op *operation) costOf(set ast.SelectionSet, parents int) (cost, error) {
	var dearest cost
	for _, typeName := range op.candidateTypes(set) {
		var sum cost
		for _, field := range op.collect(set, typeName) {
			c, err := op.costOfField(field, parents)
			if err != nil {
				return cost{}, err
			}
			sum = cost{sum.fetches + c.fetches, sum.nodes + c.nodes}
		}
		dearest = cost{max(dearest.fetches, sum.fetches), max(dearest.nodes, sum.nodes)}
	}
	return dearest, nil
}

func (op *operation) candidateTypes(set ast.SelectionSet) []string {
	var names []string
	op.walk(set, func(condition string) bool {
		lists.Include(&names, condition)
		return true
	}, func(*ast.Field) {})
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

func (op *operation) costOfField(field *selectedField, parents int) (cost, error) {
	if len(field.selections) == 0 {
		return cost{}, nil
	}
	args := op.arguments(field.Arguments)
	if ids := len(args.list("ids")); field.Name == "nodes" && ids > 0 {
		if ids > wire.MaxPageSize {
			return cost{}, queryRefusal("ARGUMENT_LIMIT",
				"You may not provide more than %d node ids; you provided %d.", wire.MaxPageSize, ids)
		}
		return op.costOf(field.selections, parents*ids)
	}
	if args.has("first") && args.has("last") {
		return cost{}, queryRefusal("INVALID_PAGINATION",
			"Passing both `first` and `last` to paginate the `%s` connection is not supported.", field.Name)
	}
	bound := lists.Find([]string{"first", "last"}, args.has)
	size := args.number(bound)
	switch {
	case size > wire.MaxPageSize:
		return cost{}, queryRefusal("EXCESSIVE_PAGINATION",
			"Requesting %d records on the `%s` connection exceeds the `%s` limit of 100 records.",
			size, field.Name, bound)
	case size < 0:
		return cost{}, queryRefusal("INVALID_PAGINATION",
			"`%s` on the `%s` connection cannot be less than zero.", bound, field.Name)
	case bound == "" && op.asksForNodes(field):
		return cost{}, queryRefusal("MISSING_PAGINATION_BOUNDARIES",
			"You must provide a `first` or `last` value to properly paginate the `%s` connection.", field.Name)
	case bound == "":
		return op.costOf(field.selections, parents)
	}
	// The cap keeps a deep query from overflowing before it is refused.
	children := min(parents*size, 20*maxQueryNodes)
	below, err := op.costOf(field.selections, children)
	return cost{parents + below.fetches, children + below.nodes}, err
}

func (op *operation) asksForNodes(field *selectedField) (asks bool) {
	op.walk(field.selections, func(string) bool { return true }, func(child *ast.Field) {
		asks = asks || lists.IsOneOf(child.Name, "nodes", "edges")
	})
	return asks
}
