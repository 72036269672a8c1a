package graphql

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

type fields = wire.Fields

// object is a GraphQL object. A nil one is null. A field holds a scalar, an *object, a node of the hub, a list or an
// error, or else what gives one of those: a resolver, or a func() any for a field without arguments.
type object struct {
	typeName string
	wire.Fields
}

// refusedObject is a node of a list that the token may not see: null, with an error.
func refusedObject(why error) *object { return &object{Fields: fields{"": why}} }

type resolver = func(*arguments) any

// nodeObject adds the id and the time of creation to what GraphQL shows of an entity.
func nodeObject(e hub.Node, typeName string, shown fields) *object {
	return &object{typeName, shown.With(fields{"id": e.Common().NodeID, "createdAt": hub.CreatedAt(e)})}
}

func asList[T any](values []T) []any { return lists.Map(values, func(value T) any { return value }) }

// lazily builds an object only if it is selected. It is null without a source.
func lazily[T any](build func(*T) *object, source *T) any {
	if source == nil {
		return nil
	}
	return func() any { return build(source) }
}

// over makes a resolver of a function that also needs to know what it works on.
func over[T any](resolve func(*arguments, T) any, source T) resolver {
	return func(a *arguments) any { return resolve(a, source) }
}

// possibleTypes lists the members of the interfaces and unions that a fragment
// may name.
var possibleTypes = map[string][]string{
	"Actor":              {"User", "Bot", "Organization"},
	"Assignee":           {"User", "Bot", "Organization"},
	"RequestedReviewer":  {"User", "Bot"},
	"RepositoryOwner":    {"User", "Organization"},
	"ProjectV2Owner":     {"User", "Organization", "Issue", "PullRequest"},
	"Assignable":         {"Issue", "PullRequest"},
	"Labelable":          {"Issue", "PullRequest"},
	"IssueOrPullRequest": {"Issue", "PullRequest"},
	"Closable":           {"Issue", "PullRequest", "Milestone", "ProjectV2"},
	"Comment":            {"Issue", "PullRequest", "IssueComment", "PullRequestReview"},
	"RepositoryNode":     {"Issue", "PullRequest", "IssueComment", "PullRequestReview"},
	"UniformResourceLocatable": {
		"Issue", "PullRequest", "Repository", "Milestone", "Release", "User", "Bot", "Organization",
	},
	"GitObject":                   {"Commit", "Blob", "Tree"},
	"ProjectV2ItemContent":        {"Issue", "PullRequest", "DraftIssue"},
	"ProjectV2FieldCommon":        {"ProjectV2Field", "ProjectV2SingleSelectField", "ProjectV2IterationField"},
	"ProjectV2FieldConfiguration": {"ProjectV2Field", "ProjectV2SingleSelectField", "ProjectV2IterationField"},
	"ProjectV2ItemFieldValueCommon": {
		"ProjectV2ItemFieldSingleSelectValue", "ProjectV2ItemFieldIterationValue", "ProjectV2ItemFieldTextValue",
	},
}

func fragmentApplies(condition, typeName string) bool {
	return lists.IsOneOf(condition, "", typeName, "Node") || slices.Contains(possibleTypes[condition], typeName)
}

// selectedField is all the selections that share one key of the response.
type selectedField struct {
	*ast.Field
	selections ast.SelectionSet
}

// collect flattens the fragments that apply to a type, in the query's order.
func (op *operation) collect(set ast.SelectionSet, typeName string) []*selectedField {
	var selected []*selectedField
	op.walk(set, func(condition string) bool { return fragmentApplies(condition, typeName) }, func(field *ast.Field) {
		if same := lists.Find(selected, func(f *selectedField) bool { return f.Alias == field.Alias }); same != nil {
			same.selections = slices.Concat(same.selections, field.SelectionSet)
		} else {
			selected = append(selected, &selectedField{field, field.SelectionSet})
		}
	})
	return selected
}

// walk visits the fields of one level, entering the fragments that enter admits.
func (op *operation) walk(set ast.SelectionSet, enter func(condition string) bool, visit func(*ast.Field)) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if op.includes(s.Directives) {
				visit(s)
			}
		case *ast.InlineFragment:
			if op.includes(s.Directives) && enter(s.TypeCondition) {
				op.walk(s.SelectionSet, enter, visit)
			}
		case *ast.FragmentSpread:
			if fragment := op.fragments.ForName(s.Name); op.includes(s.Directives) && enter(fragment.TypeCondition) {
				op.walk(fragment.SelectionSet, enter, visit)
			}
		}
	}
}

func (op *operation) includes(directives ast.DirectiveList) bool {
	for _, d := range directives {
		if condition := op.arguments(d.Arguments).flag("if"); d.Name == "skip" && condition ||
			d.Name == "include" && !condition {
			return false
		}
	}
	return true
}

// execution builds the response as text, since a map would lose the query's order.
type execution struct {
	*operation
	*graph
	errors []graphQLError
	fatal  error // fails the whole request
}

func (g *graph) execute(op *operation, root *object) *wire.Reply {
	e := &execution{operation: op, graph: g}
	data := e.encodeObject(root, op.SelectionSet, nil)
	return wire.ToReply(wire.ErrorOr(e.fatal, graphQLResponse{json.RawMessage(data), e.errors}))
}

func (e *execution) encodeObject(o *object, set ast.SelectionSet, path []any) string {
	var members []string
	for _, field := range e.collect(set, o.typeName) {
		if e.fatal == nil {
			members = append(members, `"`+field.Alias+`":`+
				e.encode(e.resolve(o, field), field, append(path, field.Alias)))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (e *execution) resolve(o *object, field *selectedField) any {
	if field.Name == "__typename" {
		return o.typeName
	}
	value, ok := o.Fields[field.Name]
	if !ok {
		return hub.NotImplemented("the field %s.%s", o.typeName, field.Name)
	}
	args := e.arguments(field.Arguments)
	for resolve, ok := value.(resolver); ok; resolve, ok = value.(resolver) {
		value = resolve(args)
	}
	value = wire.ErrorOr(args.Mistake, value)
	// An ignored filter would give a wrong answer that looks right.
	if _, failed := value.(error); !failed && args.unread() != "" {
		return hub.NotImplemented("the argument %s of %s.%s", args.unread(), o.typeName, field.Name)
	}
	if full, ok := value.(*object); ok && full != nil && field.Name == e.Empty {
		if e.Spare--; e.Spare < 0 {
			return page[any](args, strings.TrimSuffix(full.typeName, "Connection"), nil)
		}
	}
	return value
}

func (e *execution) encode(value any, field *selectedField, path []any) string {
	switch v := value.(type) {
	case func() any:
		return e.encode(v(), field, path)
	case hub.Node:
		return e.encode(e.objectOf(v), field, path)
	case error:
		if problem := hub.AsRefusal(v); problem.Status >= http.StatusInternalServerError {
			e.fatal = problem
		} else {
			at := []gqlerror.Location{{Line: field.Position.Line, Column: field.Position.Column}}
			lists.Add(&e.errors, graphQLError{problem.Kind, slices.Clone(path), at, problem.Message})
		}
		value = nil
	case *object:
		switch {
		case v == nil:
		case v.typeName == "":
			return e.encode(v.Fields[""], field, path)
		case len(field.selections) == 0:
			return e.encode(hub.Unprocessable(
				"Field must have selections (field '%s' returns %s but has no selections)",
				field.Name, v.typeName), field, path)
		default:
			return e.encodeObject(v, field.selections, path)
		}
	case []*object:
		return e.encode(asList(v), field, path)
	case []any:
		var elements []string
		for index, element := range v {
			elements = append(elements, e.encode(element, field, append(path, index)))
		}
		return "[" + strings.Join(elements, ",") + "]"
	case time.Time:
		value = wire.OrNull(v)
	}
	scalar, err := json.Marshal(value)
	e.fatal = cmp.Or(e.fatal, err)
	return string(scalar)
}
