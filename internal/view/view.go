// Package view renders the rules' reports: as tables on a terminal, as
// tab-separated lines in a pipe, and as the documented JSON shapes. It decides
// nothing, and every reason that it shows comes from package wake.
package view

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/tableprinter"
	"github.com/cli/go-gh/v2/pkg/text"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

// Screen is where a report goes. Results go to Out, and remarks to Err.
type Screen struct {
	Out, Err io.Writer
	Terminal bool
	Color    bool
	Width    int
	// Clock is the reader's. Without one, as for an agent, times stay in RFC 3339.
	Clock times.Clock
	// Repo is set where several are shown, so that a command that is advised must name its own.
	Repo string
}

// Verbatim is somebody's own words, such as a title, in which not even a time is reworded.
type Verbatim string

// Sprintf makes one line of it, with the times in its arguments as the reader's clock has them.
func (s Screen) Sprintf(format string, args ...any) string {
	return prose.OneLine(fmt.Sprintf(format, list.Map(args, func(arg any) any {
		switch arg.(type) {
		case string, error, fmt.Stringer:
			return s.Clock.Reword(fmt.Sprint(arg))
		}
		return arg
	})...))
}

// Remark tells a person something that is no part of the result.
func (s Screen) Remark(format string, args ...any) {
	_, _ = fmt.Fprintln(s.Err, s.Sprintf(format, args...))
}

// Warn is a remark on something that may be wrong.
func (s Screen) Warn(format string, args ...any) { s.Remark("warning: "+format, args...) }

// Line prints one line of a result.
func (s Screen) Line(format string, args ...any) {
	_, _ = fmt.Fprintln(s.Out, s.Sprintf(format, args...))
}

// Each prints a line for each item, with [Screen.Line], [Screen.Remark] or [Screen.Warn].
func Each[T any](say func(format string, args ...any), items []T) {
	for _, item := range items {
		say("%v", item)
	}
}

// backlog sums up the backlog, if it was read: as a heading on a terminal, and as a remark in a pipe.
func (s Screen) backlog(release *model.Release, census *backlog.Census) {
	switch {
	case release == nil:
	case s.Terminal:
		s.Line("%s", census.Describe(release))
		s.gap()
	default:
		s.Remark("%s", census.Describe(release))
	}
}

// gap prints an empty line, which only a terminal gets.
func (s Screen) gap() {
	if s.Terminal {
		s.Line("")
	}
}

// The colours of the words that say how things stand.
var colors = map[string]string{
	"online": "32", "working": "32", "finished": "32",
	"waking": "36", "held": "33", "resting": "33", "limited": "33", "parked": "33",
	"failed": "31", "lost": "31", "unreachable": "31",
	"COMPLETE": "32", "RUNNING": "36", "RETRY": "33", "PAUSED": "33", "waiting": "33", "FAILED": "31",
	"PARTIAL_FAIL": "31", "GATED": "2",
	"asleep": "2", "dark": "2", "benched": "2",
}

// Paint returns what colours a text by an SGR code, where the screen has colours.
func (s Screen) Paint(code string) func(string) string {
	return func(text string) string {
		if !s.Color || code == "" {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[m"
	}
}

// table never cuts its last column short, since that holds the reason. The header's names stand between bars, and
// an empty header is left out.
func (s Screen) table(header string, rows [][]string) error {
	if len(rows) == 0 {
		return nil
	}
	const unlimited = 1 << 16
	printer := tableprinter.New(s.Out, s.Terminal, unlimited)
	if header != "" {
		printer.AddHeader(strings.Split(header, " | "), tableprinter.WithColor(s.Paint("2")))
	}
	for _, row := range rows {
		for _, cell := range row {
			printer.AddField(prose.OneLine(cell), tableprinter.WithColor(s.Paint(colors[cell])))
		}
		printer.EndRow()
	}
	return printer.Render()
}

// when is a cell with a time, in the machine's zone. A pipe gets RFC 3339, which a script can read.
func (s Screen) when(t time.Time) string {
	if s.Terminal {
		return t.Local().Format("2 Jan 2006 15:04:05")
	}
	return t.Local().Format(time.RFC3339)
}

// titled adds a title to the row's item. In a pipe it is a last column, so that the others stay where scripts expect.
func (s Screen) titled(item int, title string, row ...string) []string {
	if !s.Terminal {
		return append(row, title)
	}
	row[item] = s.withTitle(row[item], title)
	return row
}

// withTitle follows an item with its title, on a terminal.
func (s Screen) withTitle(item, title string) string {
	const width = 44
	if !s.Terminal || title == "" {
		return item
	}
	return item + " (" + text.Truncate(width, prose.OneLine(title)) + ")"
}

// shortened cuts a title to what a terminal has room for beside used columns.
func (s Screen) shortened(title string, used int) string {
	if !s.Terminal || s.Width == 0 {
		return title
	}
	return text.Truncate(max(s.Width-used, 20), prose.OneLine(title))
}

// OrNull makes an unset value JSON's null.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrEmpty makes an empty list JSON's [], and not null.
func OrEmpty[T any](items []T) []T { return append([]T{}, items...) }

// Mapped converts a list for JSON.
func Mapped[From, To any](items []From, convert func(From) To) []To {
	return OrEmpty(list.Map(items, convert))
}

// whole gives a time as GitHub does, which is the form that jq can read.
func whole(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// Text prints a text of several lines.
func (s Screen) Text(text string) error {
	_, err := io.WriteString(s.Out, prose.Printable(text))
	return err
}
