package sandbox

import (
	"encoding/base64"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const cursorPrefix = "cursor:"

func cursorAt(index int) string {
	return base64.StdEncoding.EncodeToString([]byte(cursorPrefix + strconv.Itoa(index)))
}

func parseCursor(cursor string) (int, error) {
	decoded, _ := base64.StdEncoding.DecodeString(cursor)
	digits, ok := strings.CutPrefix(string(decoded), cursorPrefix)
	index, err := strconv.Atoi(digits)
	if !ok || err != nil || index < 0 {
		return 0, &apiError{
			status: http.StatusUnprocessableEntity, kind: "INVALID_CURSOR_ARGUMENTS",
			message: "`" + cursor + "` does not appear to be a valid cursor.",
		}
	}
	return index, nil
}

func pageBounds(a *arguments, total int) (start, end int, err error) {
	end = total
	if cursor := a.text("after"); cursor != "" {
		if start, err = parseCursor(cursor); err != nil {
			return 0, 0, err
		}
		start = min(start, total-1) + 1
	}
	if cursor := a.text("before"); cursor != "" {
		if end, err = parseCursor(cursor); err != nil {
			return 0, 0, err
		}
		end = max(start, min(end, total))
	}
	if a.has("first") {
		end = min(end, start+a.number("first"))
	}
	if a.has("last") {
		start = max(start, end-a.number("last"))
	}
	return start, end, nil
}

// page is one page of all, as the connection of the given kind. It builds only
// the nodes that are asked for.
func page[T any](a *arguments, kind string, all []T, build func(T) *object) any {
	start, end, err := pageBounds(a, len(all))
	if err != nil {
		return err
	}
	info := fields{"hasNextPage": end < len(all), "hasPreviousPage": start > 0, "startCursor": nil, "endCursor": nil}
	if start < end {
		info["startCursor"], info["endCursor"] = cursorAt(start), cursorAt(end-1)
	}
	return &object{kind + "Connection", fields{
		"totalCount": len(all),
		"pageInfo":   &object{"PageInfo", info},
		"nodes":      func(*arguments) any { return convert(all[start:end], build) },
		"edges": func(*arguments) any {
			edges := []*object{}
			for index := start; index < end; index++ {
				edges = append(edges, &object{
					kind + "Edge", fields{"cursor": cursorAt(index), "node": build(all[index])},
				})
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
func none(kind string) resolver {
	return func(a *arguments) any {
		a.ignore("orderBy", "states")
		return page(a, kind, nil, itself)
	}
}

func itself(o *object) *object { return o }

// extend adds fields to a connection, unless it failed.
func extend(connection any, extra fields) any {
	if o, ok := connection.(*object); ok {
		maps.Copy(o.fields, extra)
	}
	return connection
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
