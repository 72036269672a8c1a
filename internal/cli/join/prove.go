package join

import (
	"context"
	"errors"
	"os"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/harness/home"
)

// Prove tries the confinement on canaries, with a subscription's grants and a home that goes afterwards.
func Prove(ctx context.Context, dirs config.Dirs, sub config.Subscription) (report confine.Report, err error) {
	policy, err := home.Of(dirs, sub).Policy()
	if err != nil {
		return report, err
	}
	if policy.Home, err = os.MkdirTemp("", "gh-wake-home-"); err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(policy.Home)) }()
	return confine.Check(ctx, policy)
}
