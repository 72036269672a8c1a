package morning

import (
	"fmt"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake/model"
	"github.com/charmbracelet/x/ansi"
)

const fileStart = "diff --git "

type diffKey struct {
	pull        model.Ref
	head, since string
}

type loadedDiff struct {
	Diff
	err   error
	ready bool
	// These are its lines as they were last drawn, and where each file begins among them.
	width int
	lines []string
	files []int
}

// keyOf says which diff is shown of a pull request.
func (m *screen) keyOf(a model.Assessment) diffKey {
	key := diffKey{pull: a.Pull, head: a.Evidence.Head}
	if changedSinceSentBack(a) && !m.whole {
		key.since = a.SentBack.Change
	}
	return key
}

func changedSinceSentBack(a model.Assessment) bool {
	return a.SentBack != nil && a.SentBack.Change != a.Evidence.Change()
}

// loadDiff starts to load the diff under the cursor, unless that has been done.
func (m *screen) loadDiff() tea.Cmd {
	a, has := m.selected()
	key, base := m.keyOf(a), m.train.Base
	if !has || m.diffs[key] != nil {
		return nil
	}
	loaded := &loadedDiff{}
	m.diffs[key] = loaded
	return func() tea.Msg {
		diff, err := m.Source.Diff(m.ctx, a, base, key.since)
		return update(func() tea.Cmd {
			*loaded = loadedDiff{Diff: diff, err: err, ready: true}
			return nil
		})
	}
}

// diffLines returns a diff's lines. Long ones are wrapped, since what is cut off would land unread.
func (m *screen) diffLines(d *loadedDiff, width int) (lines []string, files []int) {
	switch {
	case d == nil || !d.ready:
		return m.wrap("Reading the diff…", quiet, width), nil
	case d.err != nil:
		return m.wrap("There is no diff to show: "+d.err.Error()+". Press r to try again, or o for the browser",
			bad, width), nil
	case d.Text == "":
		return m.wrap("No file differs.", quiet, width), nil
	case d.width == width:
		return d.lines, d.files
	}
	inHunk := false
	for line := range strings.Lines(d.Text) {
		line, t := strings.TrimSuffix(line, "\n"), normal
		switch {
		case strings.HasPrefix(line, fileStart):
			files, inHunk, t = append(files, len(lines)), false, heading
			line = fileName(line)
		case strings.HasPrefix(line, "@@"):
			inHunk, t = true, active
		case !inHunk && (strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "--- ") ||
			strings.HasPrefix(line, "+++ ")):
			continue
		case !inHunk && len(files) > 0:
			t = quiet
		case strings.HasPrefix(line, "+"):
			t = good
		case strings.HasPrefix(line, "-"):
			t = bad
		}
		lines = append(lines, m.verbatim(line, t, width)...)
	}
	if d.Cut {
		lines = append(lines, m.wrap("The rest is too large to show here. Press o to read it in the browser.",
			attention, width)...)
	}
	d.width, d.lines, d.files = width, lines, files
	return lines, files
}

// fileName shortens "a/x b/x" to x.
func fileName(line string) string {
	both := strings.TrimPrefix(line, fileStart)
	if name := strings.TrimPrefix(both[:len(both)/2], "a/"); both == "a/"+name+" b/"+name {
		return name
	}
	return both
}

// verbatim paints a line of code or output, with its spaces. A line that goes on starts with an arrow, so that it
// cannot pass for one of its own.
func (m *screen) verbatim(line string, t tone, width int) (lines []string) {
	lead := ""
	for part := range strings.SplitSeq(ansi.Hardwrap(visible(line), max(width-1, 1), true), "\n") {
		lines, lead = append(lines, lead+m.color(part, t)), m.color("↪", quiet)
	}
	return lines
}

// visible spells out what would steer the terminal, or hide from a reviewer.
func visible(line string) string {
	var shown strings.Builder
	for _, r := range line {
		switch {
		case r == '\t':
			shown.WriteString("    ")
		case r < ' ':
			shown.WriteRune('␀' + r)
		case !unicode.IsGraphic(r):
			fmt.Fprintf(&shown, "<U+%04X>", r)
		default:
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
