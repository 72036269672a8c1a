package wake

import (
	"slices"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
)

// While the config is wrong, no work is dealt or claimed, and nothing is released by the clock. All else goes on: a
// typo must not take away the brake, the view of what happened, or the end of a turn that is running.

// Brake is what is left of a [Tick] while the config is wrong. It applies the new comments that
// can do without it, and leaves the others for later.
type Brake struct{}

func (Brake) apply(d *decision) error {
	sweep(d)
	publish.ReviewOutbox(d.Ledger, func(model.Write) bool { return true })
	return nil
}

// needsConfig reports whether a command must wait until the config is mended.
func needsConfig(command Command) bool {
	switch command.(type) {
	case Stop, SetHold, brakeLine, Brake, Unclaim, Takeover, Leave, Reinstate, Restored,
		Train, Status, Overview, CachedOverview, Who, Traces, Handoffs, Help,
		Started, Compose, Checkin, ReadItem, Say, Ask, FileIssue, PostReview, Sunset, Finish,
		Sent, Mirrored, Built, Summoned, JobDone, Merged, Drop:
		return false
	}
	return true
}

// remarkNeedsConfig is [needsConfig] for a comment. An envelope may grant as well as block.
func remarkNeedsConfig(r model.Remark) bool {
	return r.Envelope != nil || slices.ContainsFunc(r.Commands, func(line string) bool {
		command, _ := parseSlash(line, r.Item, "", "") // a bad line is nil, and waits
		return needsConfig(command)
	})
}

// configWait heads what waits for a person while the config is wrong.
func configWait(d *decision) []model.Wait {
	if d.in.ConfigError == nil {
		return nil
	}
	return []model.Wait{{
		Kind: model.WaitConfig, Why: "nobody is woken: " + prose.OneLine(d.in.ConfigError.Error()),
		Cure: "gh wake doctor",
	}}
}
