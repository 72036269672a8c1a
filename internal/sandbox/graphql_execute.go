package sandbox

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// object is a GraphQL object. A nil one is null.
type object struct {
	typeName string
	fields   fields
}

// fields holds, by name, a scalar, an *object, a list, an error, or a resolver
// that gives one of those.
type fields map[string]any

type resolver = func(*arguments) any

// lazily defers a field that takes no arguments, so that cycles end.
func lazily[T any](build func(T) *object, source T) resolver {
	return func(*arguments) any { return build(source) }
}

func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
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
	return condition == "" || condition == typeName || condition == "Node" ||
		slices.Contains(possibleTypes[condition], typeName)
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
		if same := find(selected, func(f *selectedField) bool { return f.Alias == field.Alias }); same != nil {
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

// execution writes the response as it goes, which keeps the query's order.
type execution struct {
	*operation
	out    bytes.Buffer
	path   []any
	errors []graphQLError
	fatal  error // fails the whole request
}

func (op *operation) execute(root *object) (graphQLResponse, error) {
	e := &execution{operation: op}
	e.writeObject(root, op.SelectionSet)
	return graphQLResponse{Data: e.out.Bytes(), Errors: e.errors}, e.fatal
}

func (e *execution) writeObject(o *object, set ast.SelectionSet) {
	e.out.WriteByte('{')
	for index, field := range e.collect(set, o.typeName) {
		if e.fatal != nil {
			return
		}
		if index > 0 {
			e.out.WriteByte(',')
		}
		e.out.WriteString(`"` + field.Alias + `":`)
		e.writeAt(field.Alias, e.resolve(o, field), field)
	}
	e.out.WriteByte('}')
}

func (e *execution) resolve(o *object, field *selectedField) any {
	if field.Name == "__typename" {
		return o.typeName
	}
	value, ok := o.fields[field.Name]
	if !ok {
		return notImplemented("the field %s.%s", o.typeName, field.Name)
	}
	args := e.arguments(field.Arguments)
	if resolve, ok := value.(resolver); ok {
		value = resolve(args)
	}
	// An ignored filter would give a wrong answer that looks right.
	if _, failed := value.(error); !failed && args.unread() != "" {
		return notImplemented("the argument %s of %s.%s", args.unread(), o.typeName, field.Name)
	}
	return value
}

func (e *execution) writeAt(step, value any, field *selectedField) {
	e.path = append(e.path, step)
	e.write(value, field)
	e.path = e.path[:len(e.path)-1]
}

func (e *execution) write(value any, field *selectedField) {
	switch v := value.(type) {
	case error:
		e.fail(v, field)
	case *object:
		switch {
		case v == nil:
			e.out.WriteString("null")
		case len(field.selections) == 0:
			e.fail(unprocessable("Field must have selections (field '%s' returns %s but has no selections)",
				field.Name, v.typeName), field)
		default:
			e.writeObject(v, field.selections)
		}
	case []*object:
		e.write(convert(v, func(o *object) any { return o }), field)
	case []any:
		e.out.WriteByte('[')
		for index, element := range v {
			if index > 0 {
				e.out.WriteByte(',')
			}
			e.writeAt(index, element, field)
		}
		e.out.WriteByte(']')
	case time.Time:
		e.writeScalar(nullTime(v), field)
	default:
		e.writeScalar(v, field)
	}
}

func (e *execution) writeScalar(value any, field *selectedField) {
	encoded, err := json.Marshal(value)
	if err != nil {
		e.fail(err, field)
	}
	e.out.Write(encoded)
}

func (e *execution) fail(err error, field *selectedField) {
	e.out.WriteString("null")
	problem := asAPIError(err)
	if problem.status >= http.StatusInternalServerError {
		e.fatal = problem
		return
	}
	location := gqlerror.Location{Line: field.Position.Line, Column: field.Position.Column}
	e.errors = append(e.errors, graphQLError{
		problem.kind, slices.Clone(e.path), []gqlerror.Location{location}, problem.message,
	})
}
