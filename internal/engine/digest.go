package engine

import (
	"context"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
)

// Page returns a writer of Markdown for this repository's readers.
func (e *Engine) Page() handoff.Page {
	page := handoff.Page{Server: e.Site.Server}
	if e.snapshot != nil {
		page.Home = e.snapshot.Home
	}
	return page
}

// digest shows the state that a plan is about to store. Only a tick may read
// more for it; any other commit shows what it happens to know.
func (e *Engine) digest(ctx context.Context, in wake.Input, result Result, previous string) string {
	in.State, in.Now, in.ConfigError = result.State, e.Now(), nil
	var plan wake.Plan
	if wake.ReportOf[*deal.TickReport](result.Plan) != nil {
		plan, _ = e.decide(ctx, in, []wake.Command{wake.Overview{Stored: true}}) // a failure leaves no overview
	}
	shown := wake.ReportOf[*explain.OverviewReport](plan)
	if shown == nil {
		shown = wake.ReportOf[*explain.OverviewReport](wake.Decide(in, wake.CachedOverview{}))
	}
	return e.Page().Digest(handoff.Digest{
		Status: shown.Status, Verdicts: shown.Verdicts, Queue: shown.Queue, Events: result.Recent, Previous: previous,
	})
}
