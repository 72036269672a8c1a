package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"example.com/gh-wake/internal/pause"
)

// Log reads the service's log, across the bridge's rotation of it. It keeps no
// file open, which on Windows would block that.
type Log struct {
	path string
	seen os.FileInfo // the file that was read last
	at   int64       // and how far
}

// Log returns a reader that begins with the oldest line that is kept.
func (s *Service) Log() *Log { return &Log{path: s.log} }

// Read returns the whole lines that it has not returned before.
func (l *Log) Read() (lines []string, err error) { return l.read(l.path) }

func (l *Log) read(path string) (lines []string, err error) {
	var info os.FileInfo // nil if the file is missing
	file, err := os.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }()
		info, err = file.Stat()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the service's log: %w", err)
	}
	// At first, and after a rotation, the older file has lines that come before this one's.
	err = nil
	if path == l.path && (l.seen == nil || info != nil && !os.SameFile(l.seen, info)) {
		lines, err = l.read(path + ".1")
	}
	if err != nil || info == nil {
		return lines, err
	}
	if !os.SameFile(l.seen, info) || info.Size() < l.at {
		l.seen, l.at = info, 0
	}
	data, err := io.ReadAll(io.NewSectionReader(file, l.at, info.Size()-l.at))
	for line := range strings.Lines(string(data)) {
		if strings.HasSuffix(line, "\n") {
			lines, l.at = append(lines, strings.TrimRight(line, "\r\n")), l.at+int64(len(line))
		}
	}
	return lines, err
}

// Follow shows new lines until the context ends.
func (l *Log) Follow(ctx context.Context, show func(lines []string)) error {
	for pause.For(ctx, pollInterval) == nil {
		lines, err := l.Read()
		if show(lines); err != nil {
			return err
		}
	}
	return nil
}
