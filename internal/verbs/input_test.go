package verbs

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestAPipeThatStaysOpenHoldsNoSunsetUp(t *testing.T) {
	for _, want := range []string{"", "Half done."} {
		idle, writer := io.Pipe()
		pipe := &impatientReader{from: io.MultiReader(strings.NewReader(want), idle), deadline: time.After(300 * time.Millisecond)}
		if got, err := readNotes(pipe, "-"); got != want || err != nil || !pipe.gaveUp {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
		_ = writer.Close()
	}
}
