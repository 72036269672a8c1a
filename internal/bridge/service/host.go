package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// Host runs the bridge of the service in a folder, with what a Scheduled Task
// cannot give it: an environment, a way to be asked to stop, and a place for its
// last words.
func Host(ctx context.Context, dir string, run func(ctx context.Context, args []string) error) error {
	f := folder(dir)
	spec, err := readSpec(f.spec())
	if err != nil {
		return err
	}
	// Waiting a moment keeps a look at the status from passing for another host.
	moment, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock := flock.New(f.hostLock())
	if _, err := lock.TryLockContext(moment, pollInterval); err != nil {
		return fmt.Errorf("the service is running already, or its folder cannot be locked: %w", err)
	}
	defer func() { _ = lock.Unlock() }() // the process's end releases it too
	err = os.RemoveAll(f.stopRequest())
	for _, v := range spec.Env {
		err = errors.Join(err, os.Setenv(v.Name, v.Value))
	}
	if err != nil {
		return f.note(err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for ctx.Err() == nil && !exists(f.stopRequest()) {
			time.Sleep(pollInterval)
		}
		stop()
	}()
	return f.note(run(ctx, spec.command()[1:]))
}

// note adds a failure to the log, and returns it.
func (f folder) note(failure error) error {
	if failure == nil {
		return nil
	}
	log, err := os.OpenFile(f.log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return errors.Join(failure, err)
	}
	_, err = fmt.Fprintln(log, failure)
	return errors.Join(failure, err, log.Close())
}
