package sandbox

import (
	"encoding/base64"
	"strconv"
	"strings"
	"time"
)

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
		a.reject(queryRefusal("INVALID_CURSOR_ARGUMENTS", "`%s` does not appear to be a valid cursor.", cursor))
	}
	return index, given
}

// page is one page of all, as the connection of the given kind. It builds only
// the nodes that are asked for.
func page[T any](a *arguments, kind string, all []T, build func(T) *object) *object {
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
		"nodes":      func() any { return convert(all[start:end], build) },
		"edges": func() any {
			var edges []*object
			for index := start; index < end; index++ {
				edges = append(edges,
					&object{kind + "Edge", fields{"cursor": cursorAt(index), "node": build(all[index])}})
			}
			return edges
		},
	}}
}

// paged is a connection without filters.
func paged[T any](kind string, all []T, build func(T) *object) resolver {
	return func(a *arguments) any { return page(a, kind, all, build) }
}

// none is a connection to something that no world has.
func none(kind string) resolver { return ignoring(paged[*object](kind, nil, nil), "orderBy", "states") }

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
func orderedPage[T any](a *arguments, kind string, all []T, keys timeKeys[T], build func(T) *object) any {
	if order := a.input("orderBy"); order.has("field") {
		key := keys[order.text("field")]
		if key == nil {
			return notImplemented("ordering %s by %s", kind, order.text("field"))
		}
		all = sortedByTime(all, key, order.text("direction") == "DESC")
	}
	return page(a, kind, all, build)
}

// rank lets a number serve as a key among timeKeys.
func rank(number int) time.Time { return time.Unix(int64(number), 0) }
