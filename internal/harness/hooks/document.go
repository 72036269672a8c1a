package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/session"
	"github.com/tailscale/hujson"
)

const (
	maxNesting  = 200
	hookSeconds = 3
)

var bom = []byte("\ufeff")

// document is a settings file with all its spacing and comments.
type document struct {
	prefix []byte
	root   hujson.Value
	top    *hujson.Object
	// newline and indent are the file's own. Both are empty if it is one line.
	newline, indent string
}

func parse(data []byte) (*document, error) {
	text := bytes.TrimPrefix(data, bom)
	if nesting(text) > maxNesting {
		return nil, fmt.Errorf("it is nested more than %d deep", maxNesting)
	}
	root, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return nil, fmt.Errorf("it is no valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	doc := &document{prefix: bytes.Clone(data[:len(data)-len(text)]), root: root, newline: "\n", indent: "  "}
	if doc.top, _ = root.Value.(*hujson.Object); doc.top == nil {
		return nil, errors.New("it holds no JSON object")
	}
	if bytes.Contains(text, []byte("\r\n")) {
		doc.newline = "\r\n"
	}
	if len(doc.top.Members) > 0 {
		before := string(doc.top.Members[0].Name.BeforeExtra)
		if doc.indent = before[len(strings.TrimRight(before, " \t")):]; !strings.Contains(before, "\n") {
			doc.newline, doc.indent = "", ""
		}
	}
	return doc, doc.checkShape()
}

// nesting also counts brackets in strings, since a quote in a comment could hide
// real ones. The limit leaves room for that.
func nesting(text []byte) (deepest int) {
	depth := 0
	for _, b := range text {
		switch b {
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

func (d *document) checkShape() error {
	events, isObject := child[*hujson.Object](d.top, "hooks")
	if !isObject && find(d.top, "hooks") >= 0 {
		return errors.New(`"hooks" is no object`)
	}
	for _, event := range session.Events(config.AdapterClaude) {
		if _, isList := child[*hujson.Array](events, string(event)); !isList && find(events, string(event)) >= 0 {
			return fmt.Errorf("hooks.%s is no list", event)
		}
	}
	return nil
}

func (d *document) bytes() []byte { return append(d.prefix, d.root.Pack()...) }

// find returns the index of the member that counts, which is the last of its name.
func find(object *hujson.Object, name string) int {
	if object != nil {
		for i, member := range slices.Backward(object.Members) {
			if key, _ := member.Name.Value.(hujson.Literal); key.String() == name {
				return i
			}
		}
	}
	return -1
}

func child[T hujson.ValueTrimmed](object *hujson.Object, name string) (value T, found bool) {
	if i := find(object, name); i >= 0 {
		value, found = object.Members[i].Value.Value.(T)
	}
	return value, found
}

func (d *document) breakAt(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// ensure returns an object's member, which it adds if there is none.
func ensure[T hujson.ValueTrimmed](d *document, object *hujson.Object, name string, depth int, fresh T) T {
	if value, found := child[T](object, name); found {
		return value
	}
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: d.breakAt(depth), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: fresh},
	})
	return fresh
}

func (d *document) add(adapter config.Adapter, command string) {
	events := ensure(d, d.top, "hooks", 1, &hujson.Object{AfterExtra: d.breakAt(1)})
	for _, event := range session.Events(adapter) {
		groups := ensure(d, events, string(event), 2, &hujson.Array{AfterExtra: d.breakAt(2)})
		group, _ := hujson.Parse(fmt.Appendf(nil, `{"hooks": [{"type": "command", "command": %s, "timeout": %d}]}`,
			[]byte(hujson.String(command)), hookSeconds))
		group.BeforeExtra = d.breakAt(3)
		groups.Elements = append(groups.Elements, group)
	}
}

// handlers returns the list of a group, which a user may have added their own to.
func handlers(group hujson.Value) *hujson.Array {
	object, _ := group.Value.(*hujson.Object)
	if list, found := child[*hujson.Array](object, "hooks"); found {
		return list
	}
	return &hujson.Array{}
}

func programOf(handler hujson.Value, adapter config.Adapter) (program string, ours bool) {
	object, _ := handler.Value.(*hujson.Object)
	command, _ := child[hujson.Literal](object, "command")
	return programIn(command.String(), adapter)
}

func (d *document) program(adapter config.Adapter) string {
	events, _ := child[*hujson.Object](d.top, "hooks")
	var programs []string
	for _, event := range session.Events(adapter) {
		groups, found := child[*hujson.Array](events, string(event))
		if !found {
			return ""
		}
		before := len(programs)
		for _, group := range groups.Elements {
			for _, handler := range handlers(group).Elements {
				if program, ours := programOf(handler, adapter); ours {
					programs = append(programs, program)
				}
			}
		}
		if len(programs) != before+1 || programs[before] != programs[0] {
			return ""
		}
	}
	return programs[0]
}

// remove also drops the lists and objects that it has emptied.
func (d *document) remove(adapter config.Adapter) {
	events, found := child[*hujson.Object](d.top, "hooks")
	if !found {
		return
	}
	isOurs := func(handler hujson.Value) bool { _, ours := programOf(handler, adapter); return ours }
	emptiesGroup := func(group hujson.Value) bool { return empties(&handlers(group).Elements, isOurs) }
	emptiesEvent := func(event hujson.ObjectMember) bool {
		groups, isList := event.Value.Value.(*hujson.Array)
		return isList && empties(&groups.Elements, emptiesGroup)
	}
	if i := find(d.top, "hooks"); empties(&events.Members, emptiesEvent) {
		d.top.Members = slices.Delete(d.top.Members, i, i+1)
	}
}

// empties deletes entries, and reports whether that took the last.
func empties[T any](list *[]T, drop func(T) bool) bool {
	had := len(*list)
	*list = slices.DeleteFunc(*list, drop)
	return had > 0 && len(*list) == 0
}
