// Package service keeps a bridge running in the background, as a systemd user
// unit, a LaunchAgent or a Scheduled Task. None of them needs root, and each has
// the user's logins. Begin with [Open].
//
// The definitions are written here and not by a library, as those for Go install a Windows service,
// which needs an administrator and lacks the user's logins.
package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/config"
)

const (
	description = "gh-wake bridge: runs this machine's coding agents"
	// A bridge needs this long to end its turns and commit their receipts.
	stopTimeout  = 45 * time.Second
	pollInterval = 200 * time.Millisecond
)

// Service is this user's background bridge, installed or not.
type Service struct {
	files
	manager // zero on a system that has none that we know
	run     runner
}

// Open returns the service. It runs nothing.
func Open(dirs config.Dirs) (*Service, error) {
	dir := filepath.Join(dirs.State, "service")
	s := &Service{files: filesIn(dir), run: runTool}
	switch runtime.GOOS {
	case "linux":
		s.manager = systemd(filepath.Dir(dirs.Config), runTool)
	case "darwin":
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("no folder for a LaunchAgent (%w); set HOME", err)
		}
		s.manager = launchd(home, os.Getuid(), runTool)
	case "windows":
		account, err := user.Current()
		if err != nil {
			return nil, fmt.Errorf("cannot tell whose Scheduled Task it would be: %w", err)
		}
		s.manager = scheduler(dir, account.Uid, runTool)
	}
	return s, nil
}

// Installed looks at files only.
func (s *Service) Installed() bool {
	return s.name != "" && (exists(s.file) || exists(s.spec))
}

// Install starts the service, now and at every login. It restarts a running one
// only if something has changed, since that ends its turns.
func (s *Service) Install(ctx context.Context, spec Spec) (started bool, err error) {
	if s.name == "" {
		return false, fmt.Errorf("gh-wake has no service for %s; have your own supervisor run: gh wake bridge --all",
			runtime.GOOS)
	}
	definition, err := s.render(spec)
	record, recordErr := json.MarshalIndent(spec, "", "  ")
	if err = cmp.Or(err, recordErr); err != nil {
		return false, err
	}
	running, err := s.running(ctx)
	if err != nil {
		return false, err
	}
	if running && holds(s.file, definition) && holds(s.spec, record) {
		return false, nil
	}
	if err := errors.Join(atomicfile.Write(s.spec, record),
		atomicfile.Write(s.file, definition)); err != nil {
		return false, fmt.Errorf("writing the service: %w", err)
	}
	if s.stopsFirst {
		err = s.stop(ctx)
	}
	for _, argv := range s.start {
		if err == nil {
			_, err = s.run(ctx, argv...)
		}
	}
	if err != nil {
		// Or the next install would take an older bridge, still running, for this one.
		return false, errors.Join(fmt.Errorf("the service did not start: %w; then run this again", err),
			os.Remove(s.spec))
	}
	return true, nil
}

// Uninstall stops the service and removes it, but for its log.
func (s *Service) Uninstall(ctx context.Context) error {
	if !s.Installed() {
		return nil
	}
	if err := s.stop(ctx); err != nil {
		return fmt.Errorf("the service is still installed, as %s: %w", s.file, err)
	}
	return errors.Join(os.RemoveAll(s.file), os.RemoveAll(s.spec))
}
