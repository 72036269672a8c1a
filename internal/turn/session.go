package turn

import (
	"context"
	"strings"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

const (
	// Looking at a person's checkout may take this long, also at shutdown.
	inspectTimeout = 30 * time.Second
	keptLeftovers  = 50
)

// openSession follows a turn that works in a person's own checkout, which it only reads.
type openSession struct {
	checkout     git.Repo // without a folder for any other turn
	branch, base string
	before       string
}

func watchSession(ctx context.Context, sub config.Subscription, taken model.Turn) openSession {
	if !sub.Session || taken.Branch == "" {
		return openSession{}
	}
	s := openSession{checkout: git.Repo{Dir: sub.Checkout}, branch: taken.Branch, base: taken.Base}
	s.before = s.newest(ctx)
	return s
}

// newest leaves out the base, since catching up with that is no commit of the agent's.
func (s openSession) newest(ctx context.Context) string {
	const remote = "refs/remotes/origin/"
	commit, _ := s.checkout.Run(ctx, nil, "rev-list", "-1", "--ignore-missing", "refs/heads/"+s.branch, "--not",
		remote+s.base, remote+"HEAD", "--")
	return string(commit)
}

// complete adds to a receipt what the session has committed and not pushed.
func (s openSession) complete(ctx context.Context, receipt *wake.Finish) {
	if s.checkout.Dir == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inspectTimeout)
	defer cancel()
	after := s.newest(ctx)
	receipt.Committed = after != "" && after != s.before
	// On another branch, the edits are a person's.
	if leftovers := LeftoversIn(ctx, s.checkout.Dir); leftovers != nil && leftovers.Branch == s.branch {
		receipt.Leftovers = leftovers
	}
}

// LeftoversIn lists what a person's checkout holds that is not pushed. It is nil outside one.
func LeftoversIn(ctx context.Context, dir string) *model.Leftovers {
	checkout := git.Repo{Dir: dir}
	commits, logErr := checkout.Run(ctx, nil, "log", "-z", "--format=%h %s", "--no-show-signature", "HEAD", "--not",
		"--remotes", "--")
	edits, statusErr := checkout.Run(ctx, nil, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames")
	if logErr != nil || statusErr != nil {
		return nil
	}
	branch, _ := checkout.Run(ctx, nil, "branch", "--show-current") // it may be on none
	leftovers := model.Leftovers{Branch: strings.TrimSpace(string(branch))}
	entries := func(listing []byte, skip int) (kept []string) {
		for entry := range strings.SplitSeq(string(listing), "\x00") {
			if len(entry) > skip && len(kept) < keptLeftovers {
				kept = append(kept, entry[skip:])
			} else if len(entry) > skip {
				leftovers.More++
			}
		}
		return kept
	}
	leftovers.Commits, leftovers.Edits = entries(commits, 0), entries(edits, len("XY "))
	return &leftovers
}
