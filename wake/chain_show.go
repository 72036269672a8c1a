package wake

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// SummaryMark starts the one comment that sums a chain up.
const SummaryMark = ReplyMark + "\n<!-- gh-wake:chain-summary -->"

// ChainPage is the [Message] that has a chain's issue show how it stands. Repeating it changes nothing.
type ChainPage struct {
	Run     string  `json:"run"`
	Chain   Chain   `json:"-"`                 // as it stands when the page is sent; zero if it is gone
	Summary bool    `json:"summary,omitempty"` // its last wave has ended
	Authors []Login `json:"authors"`           // whose earlier summary it may replace
	Close   []Ref   `json:"close,omitempty"`   // the issues of what is complete, and last the chain's own
}

func (ChainPage) kind() messageKind     { return "chain-page" }
func (ChainPage) describe(Write) string { return "the page of a chain" }

func (p ChainPage) replace(earlier Message) (Message, bool) {
	old, _ := earlier.(ChainPage)
	p.Close = slices.Concat(without(old.Close, func(ref Ref) bool { return slices.Contains(p.Close, ref) }), p.Close)
	return p, old.Run == p.Run
}

func (d *decision) withChain(page ChainPage) ChainPage {
	if chain, ok := newest(d.state.Chains, func(c Chain) bool { return c.Run == page.Run }); ok {
		page.Chain = chain.clone()
	}
	return page
}

func shortHash(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:6])
}

// showChains comes last, so that one write shows all that a commit has changed.
func (d *decision) showChains() {
	for _, chain := range d.chains() {
		var stages []any
		for _, p := range chain.places() {
			stages = append(stages, p.node().Stage, p.node().Asked, p.task != nil && p.task.Waiting)
		}
		due := d.plan.Changed || d.plan.Tick != nil
		if shown := shortHash(stages...); due && shown != chain.Shown && !chain.Item.IsZero() && (chain.Build == nil || chain.Ended()) {
			chain.Shown = shown
			d.enqueue(chain.Item, "", d.pageOf(chain))
		}
	}
}

func (d *decision) pageOf(chain *Chain) ChainPage {
	page := ChainPage{Run: chain.Run, Authors: []Login{d.Snapshot.Home.Viewer, actionsBot}}
	for login := range d.roster().logins {
		page.Authors = append(page.Authors, login)
	}
	slices.Sort(page.Authors)
	page.Summary = chain.Ended() || !slices.ContainsFunc(chain.Waves, func(w Wave) bool { return w.Stage != StageComplete && w.Stage != StagePartialFail })
	for i := range chain.Waves {
		wave := &chain.Waves[i]
		for _, task := range wave.Tasks {
			if task.Made && task.Code == codePullMerged {
				page.Close = append(page.Close, task.Item)
			}
		}
		isTask := slices.ContainsFunc(wave.Tasks, func(t Task) bool { return t.Item == wave.Item })
		if wave.Stage == StageComplete && !wave.Closed && wave.Item != chain.Item && !isTask {
			wave.Closed, page.Close = true, append(page.Close, wave.Item)
		}
	}
	if chain.Stage == StageComplete {
		page.Close = append(page.Close, chain.Item)
	}
	return page
}
