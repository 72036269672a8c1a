package bridge

import (
	"cmp"
	"fmt"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func (t *ticket) branch() string { return fmt.Sprint("wake/issue-", t.number) }

// work is what an agent does in a turn.
func (s *night) work(turn *liveTurn, at stage) {
	t, nth := turn.ticket, turn.ticket.attempts
	attempt := s.attempt(t.number, nth, at)
	s.during(turn, attempt.length, func() {
		if t.attempts != nth {
			s.end(turn, endsEmpty) // another agent was faster
			return
		}
		switch t.attempts++; {
		case attempt.crashes:
			s.end(turn, endsCrashed)
		case at == unreviewed && turn.review != nil:
			turn.review(t.verdict())
		case at == unreviewed:
			s.giveVerdict(t, turn.agent, fmt.Sprintf("<!-- gh-wake:agent=%s verdict=%s -->", turn.agent.Name, t.verdict()))
			s.end(turn, endsReviewed)
		case t.parts > 1:
			t.parts--
			s.push(s.loginOf(turn.agent), t.branch(), s.newID())
			s.end(turn, endsCommitted)
		case s.verifies:
			s.during(turn, attempt.tests, func() { s.verified(turn) })
		default:
			t.red, t.failures = t.failures > 0, t.failures-1
			t.stage, t.proven = checking, false
			s.submit(turn)
			s.runChecks(t, attempt.tests)
		}
	})
}

func (s *night) loginOf(a *agent) model.Login {
	if s.withWake {
		return writer
	}
	return cmp.Or(a.Login, writer)
}

// verified gives a failure back to the same turn.
func (s *night) verified(turn *liveTurn) {
	if t := turn.ticket; t.failures > 0 {
		t.failures--
		s.work(turn, broken)
	} else {
		t.stage, t.proven = unreviewed, true
		s.submit(turn)
	}
}

func (s *night) submit(turn *liveTurn) {
	t, login := turn.ticket, s.loginOf(turn.agent)
	if t.pull == nil && !s.withWake {
		t.pull = s.openPull(pullOffset+t.number, login, t.branch(), t.number)
	}
	s.pushHead(t, login, s.newID())
	s.end(turn, endsSubmitted)
}

func (s *night) pushHead(t *ticket, login model.Login, commit string) {
	t.head = commit
	s.push(login, t.branch(), commit)
	s.show(t)
}

// show brings a ticket's pull request up to date.
func (s *night) show(t *ticket) {
	if t.pull == nil {
		return
	}
	if t.pull.Commit != t.head {
		t.pull.Commit, t.pull.CommittedAt = t.head, s.stamp()
	}
	t.pull.Checks = t.checks
	s.touch()
}

func (s *night) runChecks(t *ticket, length time.Duration) {
	head := t.head
	t.checks = model.ChecksPending
	s.show(t)
	s.after(length, func() {
		if t.head != head {
			return
		}
		next := unreviewed
		if t.checks, t.proven = model.ChecksPassed, !t.red; t.red {
			t.checks, next = model.ChecksFailed, broken
		}
		if s.show(t); t.stage == checking {
			t.stage = next
		}
	})
}

// rebased takes gh-wake's push of the same change on another footing.
func (s *night) rebased(t *ticket, commit string) {
	if s.pushHead(t, writer, commit); s.verifies {
		return
	}
	if t.stage == unreviewed || t.stage == broken && t.red {
		t.stage = checking
	}
	s.runChecks(t, checksTime.draw(s.jitter))
}

func (t *ticket) verdict() model.Verdict {
	if t.rejections > 0 {
		return model.RequestChanges
	}
	return model.Approve
}

func (s *night) giveVerdict(t *ticket, by *agent, tagged string) *model.Remark {
	verdict := t.verdict()
	if t.stage = approved; verdict == model.RequestChanges {
		t.stage, t.rejections = broken, t.rejections-1
	}
	if s.withWake || by.Login == "" {
		return s.comment(t.pull.Ref, writer, tagged)
	}
	review := s.comment(t.pull.Ref, by.Login, "")
	review.Kind, review.Verdict, review.Commit = model.Review, verdict, t.pull.Commit
	return review
}

// arrive carries out a write of gh-wake's outbox.
func (s *night) arrive(w model.Write) wake.Sent {
	sent, t := wake.Sent{Write: w, At: s.stamp()}, s.ticket(w.Item.Number%pullOffset)
	switch message := w.Message.(type) {
	case model.PullRequest:
		if t.pull == nil {
			t.pull = s.openPull(pullOffset+t.number, writer, t.branch(), t.number)
			t.pull.Draft = message.Stacked
			s.comment(t.pull.Ref, writer, markdown.RelayMark(w, "", "")).Kind = model.Opening
			s.show(t)
		}
		sent.Made, sent.Opened = t.pull.Ref, true
	case model.EvidenceNote:
		if message.Draft != nil {
			t.pull.Draft = *message.Draft
		}
	case model.AgentReview:
		sent.Remarks = []string{s.giveVerdict(t, nil, markdown.RelayMark(w, message.Verdict, message.Head)).ID}
	}
	return sent
}
