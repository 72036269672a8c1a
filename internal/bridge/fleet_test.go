package bridge

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/model"
)

func TestFleetRestartsABridgeAndTakesUpANewRepository(t *testing.T) {
	dirs := config.Dirs{Config: t.TempDir()}
	synctest.Test(t, func(t *testing.T) {
		join := func(repo model.Repo) {
			sub := subscriptionOf("ada")
			sub.Repo, sub.Command, sub.Checkout = repo, []string{"agent"}, dirs.Config
			if err := dirs.EditMachine(func(m *config.Machine) { m.Put(sub) }); err != nil {
				t.Fatal(err)
			}
		}
		var mu sync.Mutex
		seen := map[string]int{}
		count := func(what string) { mu.Lock(); defer mu.Unlock(); seen[what]++ }
		fleet := Fleet{Dirs: dirs, Poll: DefaultPoll, Warn: count, Serve: func(ctx context.Context, site string) error {
			if count(site); site == "github.example/acme/bad" {
				return errors.New("refused")
			}
			<-ctx.Done()
			return ctx.Err()
		}}
		join("acme/app")
		join("acme/bad")
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(5*restartAfter/2+time.Second, cancel) // between two polls, so that it races with none
		time.AfterFunc(restartAfter+time.Second, func() { join("acme/new") })
		equal(t, "error", fleet.Run(ctx), nil)
		equal(t, "bridges and warnings", fmt.Sprint(seen), fmt.Sprint(map[string]int{
			"github.example/acme/app": 1, "github.example/acme/new": 1,
			"github.example/acme/bad": 3, "github.example/acme/bad: refused": 3,
		}))
	})
}
