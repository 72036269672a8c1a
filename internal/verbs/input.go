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

// readWithin takes what has come when its patience ends. An inherited pipe supports no deadline of its own.
func readWithin(patience time.Duration, from io.Reader) (text string, ended bool, err error) {
	reader, writer := io.Pipe()
	go func() {
		_, err := io.Copy(writer, from)
		_ = writer.CloseWithError(err)
	}()
	timer := time.AfterFunc(patience, func() { _ = writer.Close() })
	text, err = readNotes(reader, "-")
	return text, timer.Stop(), err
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
