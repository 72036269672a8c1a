package service

import (
	"bytes"
	"os"
	"path/filepath"
)

// folder holds the service's own files.
type folder string

func (f folder) spec() string { return filepath.Join(string(f), "service.json") }

func (f folder) log() string { return filepath.Join(string(f), "bridge.log") }

func (f folder) hostLock() string { return filepath.Join(string(f), "host.lock") }

func (f folder) stopRequest() string { return filepath.Join(string(f), "stop") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func holds(path string, content []byte) bool {
	data, err := os.ReadFile(path)
	return err == nil && bytes.Equal(data, content)
}
