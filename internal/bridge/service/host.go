package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"example.com/gh-wake/internal/pause"
	"github.com/gofrs/flock"
)

// Host runs the bridge of the service in a folder, with what a Scheduled Task
// cannot give it: an environment, a way to be asked to stop, and a log of the
// error that ends it.
func Host(ctx context.Context, dir string, run func(ctx context.Context, args []string) error) error {
	own := filesIn(dir)
	spec, err := readSpec(own.spec)
	if err != nil {
		return err
	}
	// gh wake service status takes the lock for an instant, which must not pass for a second host.
	moment, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock := flock.New(own.hostLock)
	if _, err := lock.TryLockContext(moment, pollInterval); err != nil {
		return fmt.Errorf("the service is running already, or its folder cannot be locked: %w", err)
	}
	defer func() { _ = lock.Unlock() }() // the process's end releases it too
	err = os.RemoveAll(own.stopRequest)
	for _, v := range spec.Env {
		err = errors.Join(err, os.Setenv(v.Name, v.Value))
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for pause.For(ctx, pollInterval) == nil && !exists(own.stopRequest) {
		}
		stop()
	}()
	if err == nil {
		err = run(ctx, spec.Command()[1:])
	}
	if err != nil {
		// The caller gets the error too, but under the Task Scheduler nobody sees what it prints.
		log, _ := os.OpenFile(own.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		_, _ = fmt.Fprintln(log, err)
		_ = log.Close()
	}
	return err
}
