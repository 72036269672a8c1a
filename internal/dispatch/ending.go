package dispatch

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake"
)

const (
	handoffTimeout = 4 * time.Minute
	keptLeftovers  = 50
)

// askForHandoff gives a full session one more prompt. Whatever comes of it, the next turn starts afresh.
func (d *delivery) askForHandoff(ctx context.Context, adapter harness.Adapter, job harness.Job, library brief.Library, report *harness.Report) {
	session := report.Session
	report.Session, d.record.sunset = harness.Session{}, &wake.Notes{}
	if session.ID == "" || report.Outcome != wake.Finished || d.hasDeclared(ctx) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, handoffTimeout)
	defer cancel()
	prompt, _ := os.ReadFile(job.Files.Prompt) // without it, only less is taken for an echo
	job.Brief, job.Resume, job.OnlyResume, job.Started = brief.HandoffRequest(library), session, true, func(harness.SessionID) {}
	job.Files.Prompt = strings.TrimSuffix(job.Files.Prompt, ".md") + "-handoff.md"
	answer := harness.Run(ctx, adapter, job)
	report.Spend.Input += answer.Spend.Input
	report.Spend.Output += answer.Spend.Output
	report.Spend.Cost += answer.Spend.Cost
	if answer.Outcome == wake.Limited {
		report.Envelope = answer.Envelope
	}
	if answer.Outcome == wake.Finished {
		*d.record.sunset = brief.NotesIn(answer.Message, string(prompt)+job.Brief.Text(true))
	}
}

func (d *delivery) hasDeclared(ctx context.Context) bool {
	state, _ := d.link.Aside.State(ctx) // if it is unknown, asking does no harm
	return slices.ContainsFunc(state.Handoffs[d.record.Agent], func(h wake.Handoff) bool { return h.Pulse == d.record.Pulse })
}

// LeftoversIn lists what a checkout holds that is not pushed. It is nil outside one.
func LeftoversIn(ctx context.Context, dir string) *wake.Leftovers {
	git := git.Repo{Dir: dir}
	commits, err := git.Run(ctx, nil, "log", "-z", "--format=%h %s", "--no-show-signature", "HEAD", "--not", "--remotes", "--")
	if err != nil {
		return nil
	}
	edits, err := git.Run(ctx, nil, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames")
	if err != nil {
		return nil
	}
	branch, _ := git.Run(ctx, nil, "branch", "--show-current") // it may be on none
	leftovers := wake.Leftovers{Branch: strings.TrimSpace(string(branch))}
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
