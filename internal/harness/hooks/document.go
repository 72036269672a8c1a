package hooks

import (
	"bytes"
	"cmp"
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
	root hujson.Value
	top  *hujson.Object
	// newline and indent are the file's own. Both are empty if it is one line.
	newline, indent string
}

func parse(data []byte) (*document, error) {
	text := bytes.TrimPrefix(data, bom)
	if nesting(text) > maxNesting {
		return nil, fmt.Errorf("it is nested more than %d deep", maxNesting)
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("it is no valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root.BeforeExtra = slices.Concat(data[:len(data)-len(text)], root.BeforeExtra) // the BOM stays
	doc := &document{root: root, newline: "\n", indent: "  "}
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
	events := member(d.root, "hooks")
	if events.Value != nil && events.Value.Kind() != '{' {
		return errors.New(`"hooks" is no object`)
	}
	for _, event := range session.Events(config.AdapterClaude) {
		if groups := member(events, string(event)).Value; groups != nil && groups.Kind() != '[' {
			return fmt.Errorf("hooks.%s is no list", event)
		}
	}
	return nil
}

// member returns an object's member, or the zero value. Of several with one name a harness takes the last,
// where [hujson.Value.Find] takes the first.
func member(parent hujson.Value, name string) (found hujson.Value) {
	if object, ok := parent.Value.(*hujson.Object); ok {
		for _, m := range object.Members {
			if key, _ := m.Name.Value.(hujson.Literal); key.String() == name {
				found = m.Value
			}
		}
	}
	return found
}

// listOf takes what is no list for an empty one.
func listOf(value hujson.Value) *hujson.Array {
	list, _ := value.Value.(*hujson.Array)
	return cmp.Or(list, &hujson.Array{})
}

func (d *document) breakAt(depth int) hujson.Extra {
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// ensure returns an object's member, which it adds if there is none.
func (d *document) ensure(parent hujson.Value, name string, depth int, empty hujson.ValueTrimmed) hujson.Value {
	if object := parent.Value.(*hujson.Object); member(parent, name).Value == nil {
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: d.breakAt(depth), Value: hujson.String(name)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: empty},
		})
	}
	return member(parent, name)
}

func (d *document) add(adapter config.Adapter, command string) {
	events := d.ensure(d.root, "hooks", 1, &hujson.Object{AfterExtra: d.breakAt(1)})
	for _, event := range session.Events(adapter) {
		groups := listOf(d.ensure(events, string(event), 2, &hujson.Array{AfterExtra: d.breakAt(2)}))
		group, _ := hujson.Parse(fmt.Appendf(d.breakAt(3),
			`{"hooks": [{"type": "command", "command": %s, "timeout": %d}]}`, []byte(hujson.String(command)), hookSeconds))
		groups.Elements = append(groups.Elements, group)
	}
}

// programOf returns the gh-wake that a handler runs, if [commandLine] wrote its command.
func programOf(handler hujson.Value, adapter config.Adapter) (program string, ours bool) {
	command, _ := member(handler, "command").Value.(hujson.Literal)
	program, _, ours = strings.Cut(command.String(), verb(adapter))
	if !ours || len(program) < 2 || !strings.ContainsAny(program[:1], `'"`) {
		return "", false
	}
	return strings.ReplaceAll(program[1:len(program)-1], `'\''`, "'"), true
}

// program is empty unless each event has one hook of ours, and all run the same program.
func (d *document) program(adapter config.Adapter) string {
	var programs []string
	for i, event := range session.Events(adapter) {
		for _, group := range listOf(member(member(d.root, "hooks"), string(event))).Elements {
			for _, handler := range listOf(member(group, "hooks")).Elements {
				if program, ours := programOf(handler, adapter); ours {
					programs = append(programs, program)
				}
			}
		}
		if len(programs) != i+1 || programs[i] != programs[0] {
			return ""
		}
	}
	return programs[0]
}

// remove also drops the lists and objects that it has emptied. A user may have added handlers to a group of ours.
func (d *document) remove(adapter config.Adapter) {
	isOurs := func(handler hujson.Value) bool { _, ours := programOf(handler, adapter); return ours }
	emptiesGroup := func(group hujson.Value) bool { return empties(&listOf(member(group, "hooks")).Elements, isOurs) }
	emptiesEvent := func(event hujson.ObjectMember) bool { return empties(&listOf(event.Value).Elements, emptiesGroup) }
	if events, ok := member(d.root, "hooks").Value.(*hujson.Object); ok && empties(&events.Members, emptiesEvent) {
		empties(&d.top.Members, func(m hujson.ObjectMember) bool { return m.Value.Value == events })
	}
}

// empties deletes entries, and reports whether that took the last.
func empties[T any](list *[]T, drop func(T) bool) bool {
	had := len(*list)
	*list = slices.DeleteFunc(*list, drop)
	return had > 0 && len(*list) == 0
}
