package harness

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"example.com/gh-wake/internal/pause"
)

const firstPause, longestPause = 2 * time.Millisecond, 200 * time.Millisecond

// follower reads a file that a process is writing. Unlike a pipe, or a library that tails files, it ends with
// the process, whoever else holds the file open.
type follower struct {
	file    *os.File
	writing context.Context // ends when nothing more will be written
	wanted  context.Context // ends when the rest is not worth reading
}

func (f follower) Read(p []byte) (int, error) {
	for wait := firstPause; ; wait = min(2*wait, longestPause) {
		last := f.writing.Err() != nil
		if last && f.wanted.Err() != nil {
			if at, _ := f.file.Seek(0, io.SeekCurrent); sizeOf(f.file.Name())-at > KeptBytes {
				return 0, io.EOF
			}
		}
		if n, err := f.file.Read(p); n > 0 || last || !errors.Is(err, io.EOF) {
			return n, err
		}
		_ = pause.For(f.writing, wait) // the next round sees its end
	}
}
