package chaos

import (
	"bytes"
	"slices"
	"testing"
)

const tailBytes = 4 << 20

// tail keeps the end of an output: at least tailBytes of it, and at most twice that.
type tail struct {
	kept    []byte
	dropped int
}

func (t *tail) Write(text []byte) (int, error) {
	if t.kept = append(t.kept, text...); len(t.kept) > 2*tailBytes {
		surplus := len(t.kept) - tailBytes
		t.kept, t.dropped = slices.Clone(t.kept[surplus:]), t.dropped+surplus
	}
	return len(text), nil
}

// size counts all that was written.
func (t *tail) size() int { return t.dropped + len(t.kept) }

// since returns what is kept of all that followed an earlier size.
func (t *tail) since(size int) []byte { return t.kept[max(0, size-t.dropped):] }

func TestATailForgetsOnlyTheBeginning(t *testing.T) {
	var output tail
	_, _ = output.Write(bytes.Repeat([]byte("x"), 2*tailBytes))
	mark := output.size()
	_, _ = output.Write([]byte("news"))
	if news := output.since(mark); string(news) != "news" || len(output.since(0)) != tailBytes {
		t.Errorf("it keeps %d bytes, of which %d are new", len(output.since(0)), len(news))
	}
}
