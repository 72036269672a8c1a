package view

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	spinnerDelay = 300 * time.Millisecond // what is quicker needs none
	spinnerStep  = 100 * time.Millisecond
	clearLine    = "\r\x1b[K"
)

// Spinner is a terminal's error stream that can show that something is under
// way. What is written to it clears the spinner first, which is why it is no library's:
// a warning may come at any moment of a command.
type Spinner struct {
	Out io.Writer

	mu    sync.Mutex
	drawn bool
}

func (s *Spinner) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drawn {
		s.drawn = false
		_, _ = io.WriteString(s.Out, clearLine)
	}
	return s.Out.Write(data)
}

// Busy shows a label until stop is called, if the screen's error stream is a [Spinner].
func (s Screen) Busy(label string) (stop func()) {
	spinner, ok := s.Err.(*Spinner)
	if !ok {
		return func() {}
	}
	frames, done := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), make(chan struct{})
	var spinning sync.WaitGroup
	spinning.Go(func() {
		for i, pause := 0, spinnerDelay; ; i, pause = i+1, spinnerStep {
			select {
			case <-done:
				return
			case <-time.After(pause):
			}
			spinner.mu.Lock()
			spinner.drawn = true
			_, _ = fmt.Fprintf(spinner.Out, "%s%c %s", clearLine, frames[i%len(frames)], label)
			spinner.mu.Unlock()
		}
	})
	return func() {
		close(done)
		spinning.Wait()
		_, _ = spinner.Write(nil)
	}
}

// Progress draws a bar on a terminal, and elsewhere says how far it is now and then.
func (s Screen) Progress(what string, done, all int) {
	const width, every = 30, 10
	switch {
	case s.Terminal:
		filled := width * done / all
		bar := strings.Repeat("█", filled) + strings.Repeat("·", width-filled)
		_, _ = fmt.Fprintf(s.Err, "\r%s [%s] %d/%d", what, bar, done, all)
		if done == all {
			s.Remark("")
		}
	case done%every == 0 || done == all:
		s.Remark("%s: %d of %d", what, done, all)
	}
}
