package sandbox

import (
	"cmp"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// arguments are a field's arguments or an input object. They remember which
// were read, so that none is ignored in silence.
type arguments struct {
	parameters
	values map[string]any
	read   []string
	inputs []*arguments
}

func (op *operation) arguments(list ast.ArgumentList) *arguments {
	values := fields{}
	for _, argument := range list {
		values[argument.Name], _ = argument.Value.Value(op.variables) // The lexer has checked the literals.
	}
	return &arguments{values: values}
}

// asNumber takes a literal's number or a variable's, which comes from JSON.
func asNumber(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	number, ok := value.(float64)
	return number, ok
}

func (a *arguments) get(name string) any {
	add(&a.read, name)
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
	number, _ := asNumber(a.get(name))
	return int(number)
}

func (a *arguments) flag(name string) bool { return a.get(name) == true }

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

// lists joins those of several arguments.
func (a *arguments) lists(names ...string) []string { return slices.Concat(convert(names, a.list)...) }

// admits tells whether a filter is absent or lists value.
func (a *arguments) admits(name string) func(value string) bool {
	allowed := a.list(name)
	return func(value string) bool { return len(allowed) == 0 || slices.Contains(allowed, value) }
}

func (a *arguments) input(name string) *arguments {
	values, _ := a.get(name).(map[string]any)
	input := &arguments{values: values}
	add(&a.inputs, input)
	return input
}

// ignore accepts arguments that cannot change the sandbox's answer.
func (a *arguments) ignore(names ...string) { a.read = append(a.read, names...) }

// unread names an argument that was given but not read, if there is one.
func (a *arguments) unread() string {
	for _, name := range sortedKeys(a.values) {
		list, isList := a.values[name].([]any)
		if a.values[name] != nil && (!isList || len(list) > 0) && !slices.Contains(a.read, name) {
			return name
		}
	}
	return cmp.Or(convert(a.inputs, (*arguments).unread)...)
}
