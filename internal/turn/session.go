package turn

import (
	"context"
	"strings"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

const (
	// Looking at a person's checkout may take this long, also at shutdown.
	inspectTimeout = 30 * time.Second
	keptLeftovers  = 50
)

// watchSession looks at the person's own checkout in which an open session works, and only reads it. The
// function that it returns adds to a receipt what the session has since committed and not pushed.
func (t *turn) watchSession(ctx context.Context) (complete func(*wake.Finish)) {
	branch, checkout := t.taken.Branch, git.Repo{Dir: t.sub.Checkout}
	if !t.sub.Session || branch == "" {
		return func(*wake.Finish) {}
	}
	// This leaves out the base, since catching up with that is no commit of the agent's.
	newest := func(ctx context.Context) string {
		commit, _ := checkout.Run(ctx, nil, "rev-list", "-1", "--ignore-missing", "refs/heads/"+branch, "--not",
			"refs/remotes/origin/"+t.taken.Base, "refs/remotes/origin/HEAD", "--")
		return string(commit)
	}
	before := newest(ctx)
	return func(receipt *wake.Finish) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inspectTimeout)
		defer cancel()
		after := newest(ctx)
		receipt.Committed = after != "" && after != before
		// On another branch, the edits are a person's.
		if leftovers := LeftoversIn(ctx, checkout.Dir); leftovers != nil && leftovers.Branch == branch {
			receipt.Leftovers = leftovers
		}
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
