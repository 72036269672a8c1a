package engine

import (
	"context"
	"errors"
	"fmt"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

var errLeaseOver = errors.New("its turn to be sent ran out")

// send makes one attempt at a write, and ends it before another process may begin the next.
func (e *Engine) send(ctx context.Context, w model.Write) wake.Sent {
	left := w.Sending.Deadline().Sub(e.Now())
	if left <= 0 {
		return wake.Sent{Write: w, Err: errLeaseOver}
	}
	ctx, cancel := context.WithTimeout(ctx, left)
	defer cancel()
	receipt, err := e.sendMessage(ctx, w)
	receipt.Write, receipt.Err = w, err
	return receipt
}

func (e *Engine) sendMessage(ctx context.Context, w model.Write) (wake.Sent, error) {
	page := e.Page()
	postKeyed := func(body string) (wake.Sent, error) { return e.source.Post(ctx, w, handoff.Keyed(body, w)) }
	switch message := w.Message.(type) {
	case model.Notice:
		return postKeyed(page.Notice(message))
	case model.ProtectedNote:
		return postKeyed(page.Protected(w, message))
	case model.Reply:
		return e.sendReply(ctx, w, message)
	case model.TurnReport:
		return wake.Sent{}, e.source.Pin(ctx, w, model.ReportMark, message.Authors, page.Report(message, w.At))
	case model.ChainPage:
		return wake.Sent{}, e.showChain(ctx, w, message)
	case model.PullRequest:
		return e.source.Publish(ctx, w, message, page)
	case model.AgentComment:
		if message.Thread != "" {
			return e.source.PostInThread(ctx, w, message.Thread, page.Comment(w, message))
		}
		return e.source.Post(ctx, w, page.Comment(w, message))
	case model.Question:
		return e.source.Post(ctx, w, page.Question(w, message))
	case model.PersonsAnswer:
		return postKeyed(page.Answer(message))
	case model.PlanNote:
		return postKeyed(page.Plan(message))
	case model.Discard:
		return wake.Sent{}, e.source.Discard(ctx, w.Item)
	case model.CallNote:
		return postKeyed(page.Call(message))
	case model.AgentReview:
		return e.source.PostReview(ctx, w, message, page.Review(w, message))
	case model.EvidenceNote:
		return wake.Sent{}, e.source.ShowEvidence(ctx, message.Assessment, func(body string) string {
			return page.WithEvidence(body, message.Assessment)
		})
	case model.RepairIssue:
		issue := page.Repair(w, message)
		return e.source.FileIssue(ctx, w, issue, issue.Text)
	case model.RoutineIssue:
		w.Item.Repo = e.snapshot.Home.Repo
		return e.source.FileIssue(ctx, w, model.NewIssue{Title: message.Title, Labels: message.Labels},
			handoff.Routine(w, message))
	case model.RepairDone:
		receipt, err := postKeyed(page.RepairDone())
		return receipt, errors.Join(err, e.source.Close(ctx, w.Item))
	case model.Closing:
		closing := e.source.Close
		if message.Pull {
			closing = e.source.ClosePull
		}
		if err := closing(ctx, w.Item); err != nil {
			return wake.Sent{}, err
		}
		return postKeyed(page.Closing(message))
	case model.SentBack:
		return postKeyed(page.SentBack(message))
	case model.Revert:
		title, body := page.Revert(w, message.Red)
		return e.source.Revert(ctx, w, w.Item, title, body)
	case model.Return:
		if err := e.source.Reopen(ctx, w.Item); err != nil {
			return wake.Sent{}, err
		}
		return postKeyed(page.Return(message.Red))
	case model.NewIssue:
		return e.source.FileIssue(ctx, w, message, page.Issue(w, message))
	}
	return wake.Sent{}, fmt.Errorf("%s has no sender; please report this", w)
}

// sendReply posts the text also if the reaction fails.
func (e *Engine) sendReply(ctx context.Context, w model.Write, reply model.Reply) (wake.Sent, error) {
	var reactErr error
	if reply.Comment != "" {
		reactErr = e.source.React(ctx, w.Item, reply)
	}
	if reply.Text == "" {
		return wake.Sent{}, reactErr
	}
	receipt, err := e.source.Post(ctx, w, handoff.Keyed(reply.Text, w))
	return receipt, errors.Join(err, reactErr)
}

func unsent(receipt wake.Sent) string {
	if errors.Is(receipt.Err, model.ErrPointless) {
		return fmt.Sprintf("%s was given up: %v", receipt.Write, receipt.Err)
	}
	if reply, _ := receipt.Write.Message.(model.Reply); reply.Comment != "" {
		return fmt.Sprintf("%v; the command itself was applied, and a later tick answers it", receipt.Err)
	}
	return fmt.Sprintf("%v; %s stays in the outbox, and a later tick tries again", receipt.Err, receipt.Write)
}
