package handoff

import (
	"errors"
	"fmt"
	"strings"
)

// markers are the lines around a section of ours in somebody's text.
type markers struct{ begin, end string }

var handoffMarkers = markers{"<!-- gh-wake:handoff:begin -->", "<!-- gh-wake:handoff:end -->"}

// Splice puts a rendered handoff between the markers of a file, or with new ones
// at its end. No other byte changes, and the handoff takes the file's line ends.
func Splice(file, handoff string) (string, error) { return handoffMarkers.splice(file, handoff) }

func (m markers) splice(file, section string) (string, error) {
	start, end, err := m.span(file)
	if err != nil {
		return "", err
	}
	newline := "\n"
	if first, _, _ := strings.Cut(file[max(start, 0):], "\n"); strings.HasSuffix(first, "\r") {
		newline = "\r\n"
	}
	block := strings.ReplaceAll(m.begin+"\n\n"+section+"\n"+m.end, "\n", newline)
	if start >= 0 {
		return file[:start] + block + file[end:], nil
	}
	if text := strings.TrimPrefix(file, "\ufeff"); text != "" && !strings.HasSuffix(text, newline+newline) {
		if !strings.HasSuffix(text, "\n") {
			file += newline
		}
		file += newline
	}
	spliced := file + block + newline
	if start, _, _ := m.span(spliced); start < 0 {
		return "", errors.New("it ends inside a code block, where our section would not be found again; " +
			"close the block")
	}
	return spliced, nil
}

// span finds the markers, which count only as whole lines outside code. Its start is -1 if there are none.
func (m markers) span(file string) (start, end int, err error) {
	start, end = -1, -1
	var fence fences
	at, number := len(file)-len(strings.TrimPrefix(file, "\ufeff")), 0
	for raw := range strings.Lines(file[at:]) {
		line := strings.TrimRight(raw, " \t\r\n")
		between := start >= 0 && end < 0
		switch number++; {
		case !between && fence.inside(line):
		case line == m.begin && start < 0:
			start = at
		case line == m.end && between:
			end = at + len(m.end)
		case line == m.begin || line == m.end:
			return -1, -1, fmt.Errorf("line %d has a marker out of place; keep one %s and, after it, one %s", number,
				m.begin, m.end)
		}
		at += len(raw)
	}
	if start >= 0 && end < 0 {
		return -1, -1, fmt.Errorf("our section in it has no end; put the line %s after it", m.end)
	}
	return start, end, nil
}
