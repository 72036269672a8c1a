package service

import (
	"bytes"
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
func (s *Service) Log() *Log { return &Log{path: s.folder.log()} }

// Read returns the whole lines that it has not returned before.
func (l *Log) Read() (lines []string, err error) {
	file, info, err := open(l.path)
	if file == nil {
		if l.seen == nil && err == nil {
			return l.readRotated()
		}
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if l.seen == nil || !os.SameFile(l.seen, info) {
		if lines, err = l.readRotated(); err != nil {
			return nil, err
		}
	}
	fresh, err := l.readOn(file, info)
	return append(lines, fresh...), err
}

func (l *Log) readRotated() ([]string, error) {
	file, info, err := open(l.path + ".1")
	if file == nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return l.readOn(file, info)
}

func (l *Log) readOn(file *os.File, info os.FileInfo) (lines []string, err error) {
	if l.seen == nil || !os.SameFile(l.seen, info) || info.Size() < l.at {
		l.seen, l.at = info, 0
	}
	data, err := io.ReadAll(io.NewSectionReader(file, l.at, info.Size()-l.at))
	whole := data[:bytes.LastIndexByte(data, '\n')+1]
	l.at += int64(len(whole))
	for line := range strings.Lines(string(whole)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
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

// open returns no file and no error for one that is missing.
func open(path string) (*os.File, os.FileInfo, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, fmt.Errorf("cannot read the service's log: %w", err)
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}
