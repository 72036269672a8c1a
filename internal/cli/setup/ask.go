package setup

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/prose"
)

// Asker puts questions to a person. The zero Asker takes every default.
// It reads plain lines, which needs no library and leaves the terminal's mode alone.
type Asker struct {
	in  *bufio.Reader
	out io.Writer
}

// NewAsker returns an Asker that asks on out and reads lines from in.
func NewAsker(in io.Reader, out io.Writer) Asker { return Asker{bufio.NewReader(in), out} }

// Present reports whether there is a person to ask.
func (a Asker) Present() bool { return a.in != nil }

// Choose returns an option's index. The first is the default.
func (a Asker) Choose(ctx context.Context, question string, options []string) (int, error) {
	if !a.Present() || len(options) == 1 {
		return 0, nil
	}
	prompt := "\n" + prose.OneLine(question) + "\n"
	for i, option := range options {
		prompt += fmt.Sprintf("  %d. %s\n", i+1, prose.OneLine(option))
	}
	for prompt += "Choose [1]: "; ; prompt = fmt.Sprintf("Type a number from 1 to %d: ", len(options)) {
		answer, err := a.ask(ctx, prompt)
		if err != nil || answer == "" {
			return 0, err
		}
		if number, _ := strconv.Atoi(answer); number >= 1 && number <= len(options) {
			return number - 1, nil
		}
	}
}

// Confirm defaults to no.
func (a Asker) Confirm(ctx context.Context, question string) (bool, error) {
	if !a.Present() {
		return false, nil
	}
	answer, err := a.ask(ctx, "\n"+prose.OneLine(question)+" [y/N] ")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), err
}

// ask reads in the background, since a read cannot be interrupted.
func (a Asker) ask(ctx context.Context, prompt string) (string, error) {
	_, _ = io.WriteString(a.out, prompt)
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		if line, err := a.in.ReadString('\n'); err == nil {
			lines <- line
		}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line, answered := <-lines:
		if !answered {
			return "", fault.Misused.Errorf(
				"the input ended before an answer; run this again, or pass --yes to take the defaults")
		}
		return strings.TrimSpace(line), nil
	}
}
