package service

import (
	"bytes"
	"os"
	"path/filepath"
)

// files are the paths of the service's own files.
type files struct{ spec, log, hostLock, stopRequest string }

func filesIn(dir string) files {
	in := func(name string) string { return filepath.Join(dir, name) }
	return files{in("service.json"), in("bridge.log"), in("host.lock"), in("stop")}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func holds(path string, content []byte) bool {
	data, err := os.ReadFile(path)
	return err == nil && bytes.Equal(data, content)
}
