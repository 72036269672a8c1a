package harness

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"example.com/gh-wake/internal/jsonsize"
)

// A line past these is skipped. Events that matter are far smaller. A [bufio.Scanner] would stop at such a line.
const (
	MaxLineBytes  = 8 << 20
	maxLineDepth  = 200
	maxLineValues = 50_000
)

// Objects yields the lines of a text that may be JSON objects. Each is valid until the next.
func Objects(text []byte) iter.Seq[[]byte] { return objects(bytes.NewReader(text), &watchdog{}) }

// objects yields the lines that may be JSON objects. Each is valid until the next.
// The watchdog hears of those that pass a limit.
func objects(from io.Reader, watch *watchdog) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		reader := bufio.NewReaderSize(from, 64<<10)
		var line bytes.Buffer
		for {
			part, err := reader.ReadSlice('\n')
			if line.Len() <= MaxLineBytes {
				line.Write(part)
			}
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			object := bytes.TrimSpace(bytes.TrimPrefix(line.Bytes(), []byte("\ufeff")))
			if bytes.HasPrefix(object, []byte("{")) {
				if limit := limitPassed(line.Bytes()); limit != "" {
					watch.passed = limit
				} else if !yield(object) {
					return
				}
			}
			if line.Reset(); err != nil {
				return
			}
		}
	}
}

func limitPassed(line []byte) string {
	switch size := jsonsize.Of(line); {
	case len(line) > MaxLineBytes:
		return fmt.Sprintf("%d MiB", MaxLineBytes>>20)
	case size.Depth > maxLineDepth:
		return fmt.Sprintf("%d levels", maxLineDepth)
	case size.Entries+size.Members > maxLineValues:
		return fmt.Sprintf("%d values", maxLineValues)
	}
	return ""
}
