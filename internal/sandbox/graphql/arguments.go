package graphql

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

// arguments are a field's arguments or an input object. They remember which
// were read, so that none is ignored in silence.
type arguments struct {
	wire.Parameters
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
	lists.Add(&a.read, name)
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
		return lists.Map(value, func(element any) string {
			text, _ := element.(string)
			return text
		})
	}
	return nil
}

// lists joins those of several arguments.
func (a *arguments) lists(names ...string) []string {
	return slices.Concat(lists.Map(names, a.list)...)
}

// admits tells whether a filter is absent or lists value.
func (a *arguments) admits(name string) func(value string) bool {
	allowed := a.list(name)
	return func(value string) bool { return len(allowed) == 0 || slices.Contains(allowed, value) }
}

func (a *arguments) input(name string) *arguments {
	values, _ := a.get(name).(map[string]any)
	input := &arguments{values: values}
	lists.Add(&a.inputs, input)
	return input
}

// ignore accepts arguments that cannot change the sandbox's answer.
func (a *arguments) ignore(names ...string) { a.read = append(a.read, names...) }

// unread names an argument that was given but not read, if there is one.
func (a *arguments) unread() string {
	for _, name := range lists.SortedKeys(a.values) {
		list, isList := a.values[name].([]any)
		if a.values[name] != nil && (!isList || len(list) > 0) && !slices.Contains(a.read, name) {
			return name
		}
	}
	return cmp.Or(lists.Map(a.inputs, (*arguments).unread)...)
}

const cursorPrefix = "cursor:"

func cursorAt(index int) string {
	return base64.StdEncoding.EncodeToString([]byte(cursorPrefix + strconv.Itoa(index)))
}

// cursor is the position that an argument names, if it is given.
func (a *arguments) cursor(name string) (index int, given bool) {
	cursor := a.text(name)
	decoded, _ := base64.StdEncoding.DecodeString(cursor)
	digits, ok := strings.CutPrefix(string(decoded), cursorPrefix)
	index, err := strconv.Atoi(digits)
	if given = ok && err == nil && index >= 0; !given && cursor != "" {
		a.Reject(queryRefusal("INVALID_CURSOR_ARGUMENTS", "`%s` does not appear to be a valid cursor.", cursor))
	}
	return index, given
}

// page is one page of all, as the connection of the given kind.
func page[T any](a *arguments, kind string, all []T) *object {
	start, end := 0, len(all)
	if after, ok := a.cursor("after"); ok {
		start = min(after, end-1) + 1
	}
	if before, ok := a.cursor("before"); ok {
		end = max(start, min(before, end))
	}
	if a.has("first") {
		end = min(end, start+a.number("first"))
	}
	if a.has("last") {
		start = max(start, end-a.number("last"))
	}
	info := fields{"hasNextPage": end < len(all), "hasPreviousPage": start > 0, "startCursor": nil, "endCursor": nil}
	if start < end {
		info["startCursor"], info["endCursor"] = cursorAt(start), cursorAt(end-1)
	}
	return &object{kind + "Connection", fields{
		"totalCount": len(all),
		"pageInfo":   &object{"PageInfo", info},
		"nodes":      asList(all[start:end]),
		"edges": func() any {
			var edges []*object
			for index := start; index < end; index++ {
				edges = append(edges, &object{kind + "Edge", fields{"cursor": cursorAt(index), "node": all[index]}})
			}
			return edges
		},
	}}
}

// paged is a connection without filters.
func paged[T any](kind string, all []T) resolver {
	return func(a *arguments) any { return page(a, kind, all) }
}

// none is a connection to something that no world has.
func none(kind string) resolver { return ignoring(paged[any](kind, nil), "orderBy", "states") }

// ignoring is a field with arguments that cannot change the sandbox's answer.
func ignoring(value any, names ...string) resolver {
	return func(a *arguments) any {
		a.ignore(names...)
		return value
	}
}

// timeKeys are the orders that a list offers, by the name of their field.
type timeKeys[T any] map[string]func(T) time.Time

// orderedPage applies the argument orderBy before paging.
func orderedPage[T any](a *arguments, kind string, all []T, keys timeKeys[T]) any {
	if order := a.input("orderBy"); order.has("field") {
		key := keys[order.text("field")]
		if key == nil {
			return hub.NotImplemented("ordering %s by %s", kind, order.text("field"))
		}
		all = lists.SortedByTime(all, key, order.text("direction") == "DESC")
	}
	return page(a, kind, all)
}
