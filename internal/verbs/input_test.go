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
		got, ended, err := readWithin(300*time.Millisecond, io.MultiReader(strings.NewReader(want), idle))
		if got != want || err != nil || ended {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
		_ = writer.Close()
	}
}

func TestAPipeThatEndsIsReadWhole(t *testing.T) {
	if got, ended, err := readWithin(time.Minute, strings.NewReader("Done.")); got != "Done." || err != nil || !ended {
		t.Errorf("got %q, %t and %v", got, ended, err)
	}
}
