package harness

import (
	"bytes"
	"os"
	"strings"

	"example.com/gh-wake/internal/hostile"
)

const (
	// TailBytes is how much [Tail] returns.
	TailBytes = 16 << 10
	// KeptBytes is how much of the end of each file the journal keeps.
	KeptBytes = 1 << 20
)

// Files are the paths of a turn's own files.
type Files struct {
	Prompt, Stdout, Stderr string // [Run] writes the first from the brief
	Lock                   string // held for as long as the turn's processes live
}

// Tail returns the end of a turn's file, or nothing if it cannot be read.
func Tail(path string) []byte { return LastBytes(path, TailBytes) }

// LastBytes is [Tail] for any count of bytes.
func LastBytes(path string, count int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	return hostile.End(file, count)
}

func lastLine(text []byte) string {
	text = bytes.TrimSpace(text)
	return string(bytes.TrimSpace(text[bytes.LastIndexByte(text, '\n')+1:]))
}

// lastWords is the last line, with the one before if it is only a remark in brackets.
func lastWords(text []byte) string {
	last := lastLine(text)
	if strings.HasPrefix(last, "(") {
		return strings.TrimSpace(lastLine(bytes.TrimSuffix(bytes.TrimSpace(text), []byte(last))) + " " + last)
	}
	return last
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (f Files) size() int64 { return sizeOf(f.Stdout) + sizeOf(f.Stderr) }

// trim keeps a night's output from filling the disk.
func (f Files) trim() {
	for _, path := range []string{f.Stdout, f.Stderr} {
		if sizeOf(path) > KeptBytes {
			// It is only a log.
			_ = os.WriteFile(path, append([]byte("[the start was cut]\n"), LastBytes(path, KeptBytes)...), 0o600)
		}
	}
}
