package cli

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
)

const maxLogBytes = 5_000_000

// logFile appends to a file, and moves a full one to FILE.1. It keeps none
// open, so that a person may delete it. A rotating library would keep it open, and name old ones by their time.
type logFile struct {
	path string
	mu   sync.Mutex
}

func (l *logFile) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if info, err := os.Stat(l.path); err == nil && info.Mode().IsRegular() &&
		info.Size()+int64(len(text)) > maxLogBytes {
		_ = os.Rename(l.path, l.path+".1") // the next line tries again
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	written, err := file.Write(text)
	return written, errors.Join(err, file.Close())
}
