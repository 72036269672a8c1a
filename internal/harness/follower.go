package harness

import (
	"errors"
	"io"
	"os"
	"time"
)

const firstPause, longestPause = 2 * time.Millisecond, 200 * time.Millisecond

// follower reads a file that a process is writing. Unlike a pipe, it ends with
// the process, whoever else holds it open.
type follower struct {
	file  *os.File
	done  <-chan struct{} // nothing more will be written
	abort <-chan struct{} // the rest is not worth reading
}

func (f follower) Read(p []byte) (int, error) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		last := closed(f.done)
		if last && closed(f.abort) && f.behind() > KeptBytes {
			return 0, io.EOF
		}
		if n, err := f.file.Read(p); n > 0 || last || !errors.Is(err, io.EOF) {
			return n, err
		}
		select {
		case <-f.done:
		case <-time.After(pause):
		}
	}
}

func (f follower) behind() int64 {
	at, _ := f.file.Seek(0, io.SeekCurrent)
	return sizeOf(f.file.Name()) - at
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
