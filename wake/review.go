package wake

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/publish"
	"example.com/gh-wake/wake/world"
)

const (
	maxFindings     = 50
	maxFindingBytes = 2000
	maxPathBytes    = 500
)

// PostReview gives an agent's verdict on the head that it was given to review.
type PostReview struct {
	Agent    model.Name
	Item     model.Ref
	Pulse    model.PulseID
	Verdict  model.Verdict
	Body     string
	Findings []Finding
}

// Finding is a reviewer's remark on one place.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

func (c PostReview) check() error {
	switch {
	case c.Verdict != model.Approve && c.Verdict != model.RequestChanges:
		return fault.Misused.Errorf("a review needs a verdict; use %s or %s", model.Approve, model.RequestChanges)
	case len(c.Findings) > maxFindings:
		return fault.Misused.Errorf("a review has at most %s; keep those that matter most",
			prose.Plural(maxFindings, "finding"))
	}
	err := model.CheckText("the review's text", c.Body, publish.MaxCommentBytes,
		c.Verdict == model.RequestChanges && len(c.Findings) == 0)
	for _, finding := range c.Findings {
		err = cmp.Or(err, model.CheckText("a finding's path", finding.Path, maxPathBytes, true),
			model.CheckText("a finding", finding.Text, maxFindingBytes, true))
		if finding.Line < 0 {
			return fault.Misused.Errorf("%d is no line; count from 1, or leave it out", finding.Line)
		}
	}
	return cmp.Or(err, model.CheckText("the review with its findings", c.markdown(), model.MaxTextBytes, false))
}

// markdown lists the findings in the text. GitHub would refuse a whole review for one line outside the diff.
func (c PostReview) markdown() string {
	text := c.Body + "\n"
	for _, finding := range c.Findings {
		place := strings.ReplaceAll(prose.OneLine(finding.Path), "`", "'")
		if finding.Line > 0 {
			place += fmt.Sprint(":", finding.Line)
		}
		text += "\n- `" + place + "`: " + strings.ReplaceAll(strings.TrimSpace(prose.Printable(finding.Text)),
			"\n", "\n  ")
	}
	return text
}

func (c PostReview) apply(d *decision) error {
	if err := c.check(); err != nil {
		return err
	}
	s, err := publish.SpeakOn(d.Ledger, c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	lock := model.Lock{Item: s.Lock.Item, Duty: model.DutyReview}
	if s.InTurn && s.Lock != lock || !world.HoldsClaim(d.World, s.Name, lock) {
		return fault.Denied.Errorf("%s was not given %s to review; to comment on it, run: gh wake say TEXT", s.Name,
			lock.Item)
	}
	pull, open := d.OpenPull(lock.Item)
	if _, known := d.Pulls(lock.Item.Repo); !known {
		return d.Unreadable(lock.Item.String())
	} else if !open {
		return fault.Failed.Errorf("%s is no longer open, so it needs no review; end the turn", lock.Item)
	}
	if err := publish.CountPost(d.Ledger, &s, &s.Used.Reviews, publish.MaxTurnReviews, "review"); err != nil {
		return err
	}
	review := model.AgentReview{
		Verdict: c.Verdict, Head: cmp.Or(d.Work(lock).Claim.Head, pull.Commit),
		Text: publish.FitToPost(d.World, c.markdown(), model.MaxTextBytes),
	}
	if s.OwnLogin != pull.Author {
		review.As = s.OwnLogin
	}
	d.Enqueue(lock.Item, s.Name, review)
	return nil
}
