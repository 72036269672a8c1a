package wake

import (
	"cmp"
	"fmt"
	"strings"
)

const (
	maxFindings     = 50
	maxFindingBytes = 2000
	maxPathBytes    = 500
)

// PostReview gives an agent's verdict on the head that it was given to review.
type PostReview struct {
	Agent    Name
	Item     Ref
	Pulse    PulseID
	Verdict  Verdict
	Body     string
	Findings []Finding
}

// Finding is a reviewer's remark on one place.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// AgentReview is the [Message] of [PostReview].
type AgentReview struct {
	Verdict Verdict `json:"verdict"`
	Head    string  `json:"head"`
	Text    string  `json:"text,omitempty"` // with its findings
	// As is the login that may send it as a real review. Any other posts a comment,
	// because a person's login must never approve for an agent.
	As Login `json:"as,omitempty"`
}

func (c PostReview) check() error {
	switch {
	case c.Verdict != Approve && c.Verdict != RequestChanges:
		return Misused.Errorf("a review needs a verdict; use %s or %s", Approve, RequestChanges)
	case len(c.Findings) > maxFindings:
		return Misused.Errorf("a review has at most %s; keep those that matter most", plural(maxFindings, "finding"))
	}
	err := checkText("the review's text", c.Body, maxCommentBytes, c.Verdict == RequestChanges && len(c.Findings) == 0)
	for _, finding := range c.Findings {
		err = cmp.Or(err, checkText("a finding's path", finding.Path, maxPathBytes, true), checkText("a finding", finding.Text, maxFindingBytes, true))
		if finding.Line < 0 {
			return Misused.Errorf("%d is no line; count from 1, or leave it out", finding.Line)
		}
	}
	return cmp.Or(err, checkText("the review with its findings", c.markdown(), maxTextBytes, false))
}

// markdown lists the findings in the text. GitHub would refuse a whole review for one line outside the diff.
func (c PostReview) markdown() string {
	text := c.Body + "\n"
	for _, finding := range c.Findings {
		place := strings.ReplaceAll(OneLine(finding.Path), "`", "'")
		if finding.Line > 0 {
			place += fmt.Sprint(":", finding.Line)
		}
		text += "\n- `" + place + "`: " + strings.ReplaceAll(strings.TrimSpace(Printable(finding.Text)), "\n", "\n  ")
	}
	return text
}

func (c PostReview) apply(d *decision) error {
	if err := c.check(); err != nil {
		return err
	}
	s, err := d.speakOn(c.Agent, c.Item, c.Pulse)
	if err != nil {
		return err
	}
	lock := Lock{s.lock.Item, DutyReview}
	if s.inTurn && s.lock != lock || !d.holdsClaim(s.Name, lock) {
		return Denied.Errorf("%s was not given %s to review; to comment on it, run: gh wake say TEXT", s.Name, lock.Item)
	}
	pull, open := d.openPull(lock.Item)
	if _, known := d.pulls(lock.Item.Repo); !known {
		return d.unreadable(lock.Item.String())
	} else if !open {
		return Failed.Errorf("%s is no longer open, so it needs no review; end the turn", lock.Item)
	}
	if err := d.use(&s, &s.used.Reviews, maxTurnReviews, "review"); err != nil {
		return err
	}
	review := AgentReview{Verdict: c.Verdict, Head: cmp.Or(d.work(lock).Claim.Head, pull.Commit), Text: d.fitToPost(c.markdown(), maxTextBytes)}
	if s.own != pull.Author {
		review.As = s.own
	}
	d.enqueue(lock.Item, s.Name, review)
	return nil
}

func (AgentReview) kind() messageKind       { return "review" }
func (AgentReview) describe(w Write) string { return "the review of " + string(w.Agent) }

func (AgentReview) wanted(d *decision, w Write) (still, known bool) { return d.whileOpen(w) }
func (AgentReview) arrived(d *decision, w Write, receipt Sent)      { d.noteRelayed(w, receipt) }
