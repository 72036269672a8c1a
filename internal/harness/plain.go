package harness

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// Under these keys, an event repeats what the model asked for.
var requestKeys = []string{"command", "commandActions", "input", "rawInput", "arguments", "title", "tool_input"}

// PlainOutput returns the end of a turn's output as its commands printed it. An event
// holds a command and all its output on one line, which would read as one complaint.
func (f Files) PlainOutput() []byte {
	var plain bytes.Buffer
	output := Tail(f.Stdout)
	if len(output) == TailBytes {
		_, output, _ = bytes.Cut(output, []byte("\n")) // half an event cannot be decoded
	}
	for line := range bytes.Lines(output) {
		var event any // each harness has many shapes, and only their texts matter
		if bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &event) == nil {
			writeTexts(&plain, event)
		} else {
			plain.Write(line)
		}
	}
	return append(append(plain.Bytes(), '\n'), Tail(f.Stderr)...)
}

func writeTexts(out *bytes.Buffer, value any) {
	switch value := value.(type) {
	case string:
		out.WriteString(value + "\n")
	case []any:
		for _, entry := range value {
			writeTexts(out, entry)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !slices.Contains(requestKeys, key) {
				writeTexts(out, value[key])
			}
		}
	}
}
