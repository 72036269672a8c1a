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
	restartPause = 30 * time.Second
	pollInterval = 200 * time.Millisecond
)

// Service is this user's background bridge, installed or not.
type Service struct {
	folder  folder
	manager manager // nil on a system that has none that we know
}

// Open returns the service. It runs nothing.
func Open(dirs config.Dirs) (*Service, error) {
	s := &Service{folder: folder(filepath.Join(dirs.State, "service"))}
	switch runtime.GOOS {
	case "linux":
		s.manager = systemd{configHome: filepath.Dir(dirs.Config), run: runTool}
	case "darwin":
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("no folder for a LaunchAgent (%w); set HOME", err)
		}
		s.manager = launchd{home: home, uid: os.Getuid(), run: runTool}
	case "windows":
		account, err := user.Current()
		if err != nil {
			return nil, fmt.Errorf("cannot tell whose Scheduled Task it would be: %w", err)
		}
		s.manager = scheduler{folder: s.folder, sid: account.Uid, run: runTool}
	}
	return s, nil
}

// Installed looks at files only.
func (s *Service) Installed() bool {
	return s.manager != nil && (exists(s.manager.file()) || exists(s.folder.spec()))
}

// Install starts the service, now and at every login. It restarts a running one
// only if something has changed, since that ends its turns.
func (s *Service) Install(ctx context.Context, spec Spec) (started bool, err error) {
	if s.manager == nil {
		return false, fmt.Errorf("gh-wake has no service for %s; have your own supervisor run: gh wake bridge --all",
			runtime.GOOS)
	}
	definition, err := s.manager.render(spec)
	record, recordErr := json.MarshalIndent(spec, "", "  ")
	if err = cmp.Or(err, recordErr); err != nil {
		return false, err
	}
	running, err := s.manager.running(ctx)
	if err != nil {
		return false, err
	}
	if running && holds(s.manager.file(), definition) && holds(s.folder.spec(), record) {
		return false, nil
	}
	if err := errors.Join(atomicfile.Write(s.folder.spec(), record),
		atomicfile.Write(s.manager.file(), definition)); err != nil {
		return false, fmt.Errorf("writing the service: %w", err)
	}
	if err := s.manager.start(ctx); err != nil {
		// Or the next install would take an older bridge, still running, for this one.
		return false, errors.Join(fmt.Errorf("the service did not start: %w; then run this again", err),
			os.Remove(s.folder.spec()))
	}
	return true, nil
}

// Uninstall stops the service and removes it, but for its log.
func (s *Service) Uninstall(ctx context.Context) error {
	if !s.Installed() {
		return nil
	}
	if err := s.manager.stop(ctx); err != nil {
		return fmt.Errorf("the service is still installed, as %s: %w", s.manager.file(), err)
	}
	return errors.Join(os.RemoveAll(s.manager.file()), os.RemoveAll(s.folder.spec()))
}
