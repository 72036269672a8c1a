package sandbox

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
)

// arguments are a field's arguments or an input object. They remember which
// were read, so that none is ignored in silence.
type arguments struct {
	values map[string]any // as from encoding/json
	read   []string
	inputs []*arguments
}

func (op *operation) arguments(list ast.ArgumentList) *arguments {
	if len(list) == 0 {
		return &arguments{}
	}
	values := make(map[string]any, len(list))
	for _, argument := range list {
		values[argument.Name] = op.evaluate(argument.Value)
	}
	return &arguments{values: values}
}

func (op *operation) evaluate(value *ast.Value) any {
	if value == nil {
		return nil
	}
	switch value.Kind {
	case ast.Variable:
		return op.variables[value.Raw]
	case ast.NullValue:
		return nil
	case ast.BooleanValue:
		return value.Raw == "true"
	case ast.IntValue, ast.FloatValue:
		number, _ := strconv.ParseFloat(value.Raw, 64) // The lexer has checked it.
		return number
	case ast.ListValue:
		return convert(value.Children, func(child *ast.ChildValue) any { return op.evaluate(child.Value) })
	case ast.ObjectValue:
		input := map[string]any{}
		for _, child := range value.Children {
			input[child.Name] = op.evaluate(child.Value)
		}
		return input
	}
	return value.Raw
}

func (a *arguments) get(name string) any {
	a.read = append(a.read, name)
	return a.values[name]
}

func (a *arguments) has(name string) bool { return a.get(name) != nil }

func (a *arguments) text(name string) string {
	text, _ := a.get(name).(string)
	return text
}

func (a *arguments) optionalText(name string) *string {
	if !a.has(name) {
		return nil
	}
	return new(a.text(name))
}

func (a *arguments) number(name string) int {
	number, _ := a.get(name).(float64)
	return int(number)
}

func (a *arguments) flag(name string) bool { return a.get(name) == true }

func (a *arguments) time(name string) (time.Time, error) {
	return parseTimeParameter(name, a.text(name))
}

// list takes a single value for a list of one, as GraphQL does.
func (a *arguments) list(name string) []string {
	switch value := a.get(name).(type) {
	case string:
		return []string{value}
	case []any:
		return convert(value, func(element any) string {
			text, _ := element.(string)
			return text
		})
	}
	return nil
}

// admits tells whether a filter is absent or lists value.
func (a *arguments) admits(name string) func(value string) bool {
	allowed := a.list(name)
	return func(value string) bool { return len(allowed) == 0 || slices.Contains(allowed, value) }
}

func (a *arguments) input(name string) *arguments {
	values, _ := a.get(name).(map[string]any)
	input := &arguments{values: values}
	a.inputs = append(a.inputs, input)
	return input
}

// ignore accepts arguments that cannot change the sandbox's answer.
func (a *arguments) ignore(names ...string) { a.read = append(a.read, names...) }

// unread names an argument that was given but not read, if there is one.
func (a *arguments) unread() string {
	for _, name := range slices.Sorted(maps.Keys(a.values)) {
		list, isList := a.values[name].([]any)
		if a.values[name] != nil && (!isList || len(list) > 0) && !slices.Contains(a.read, name) {
			return name
		}
	}
	for _, input := range a.inputs {
		if name := input.unread(); name != "" {
			return name
		}
	}
	return ""
}
