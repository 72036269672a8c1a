package verbs

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/gh-wake/wake/fault"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxMarkdownBytes = 8 << 20
	pipePatience     = 2 * time.Second
)

// impatientReader ends at its deadline. An inherited pipe supports none of its own.
type impatientReader struct {
	from     io.Reader
	deadline <-chan time.Time
	gaveUp   bool
}

func (r *impatientReader) Read(p []byte) (int, error) {
	if r.gaveUp {
		return 0, io.EOF
	}
	var n int
	own, done := make([]byte, len(p)), make(chan error, 1) // the read may outlast this call
	go func() {
		var err error
		n, err = r.from.Read(own)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, own[:n]), err
	case <-r.deadline:
		r.gaveUp = true
		return 0, io.EOF
	}
}

// ReadBody reads a file, or with - standard input.
func ReadBody(path string) (string, error) {
	if path == "-" {
		return readNotes(os.Stdin, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fault.Misused.Errorf("the text cannot be read: %w", err)
	}
	defer func() { _ = file.Close() }()
	return readNotes(file, path)
}

// readNotes also takes UTF-16, which Windows PowerShell writes.
func readNotes(file io.Reader, path string) (string, error) {
	data, err := ReadMarkdown(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), path)
	if err == nil && (!utf8.ValidString(data) || strings.Contains(data, "\x00")) {
		return "", fault.Misused.Errorf("%s is not UTF-8 text; save it as that", path)
	}
	return data, err
}

// ReadMarkdown reads a text of a bounded size.
func ReadMarkdown(from io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxMarkdownBytes+1))
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", name, err)
	} else if len(data) > maxMarkdownBytes {
		return "", fault.Misused.Errorf("%s is larger than %d MiB; use a smaller file", name, maxMarkdownBytes>>20)
	}
	return string(data), nil
}
