package wake

import (
	"cmp"
	"slices"
	"strconv"
)

// SuggestChain drafts a chain from an issue's text. It sets [Plan.Chains] and notes why.
type SuggestChain struct {
	Issue Ref
}

func (c SuggestChain) apply(d *decision) error {
	draft, why, err := d.draftChain(d.spelled(c.Issue))
	if err == nil {
		d.plan.Chains = []Chain{draft}
		d.note("%s looks like a chain: %s", draft.Item, why)
	}
	return err
}

func (d *decision) draftChain(ref Ref) (draft Chain, why string, err error) {
	item, known := d.item(ref)
	text, read := d.text(ref)
	if !known || !read {
		return draft, "", d.unreadable("its text")
	}
	item = withEditOf(item, text)
	// Its tasks would be ours, and so trusted, whoever wrote their words.
	labelling, _ := lastLabelling(item, d.Config.Chains.Label)
	if found := cmp.Or(d.notOpen(item), d.untrusted(item)); found.Kind != "" && (found.Kind != ExcludedUntrusted || labelling.ID == "" || !d.vouches(item, labelling)) {
		return draft, "", Failed.Errorf("%s %s", ref, found.Why)
	}
	text.Body = d.forBrief(&Material{}, ref.Repo, item.Author, text.Body)
	draft.Node = Node{Name: "issue-" + strconv.Itoa(ref.Number), Title: item.Title, Item: item.Ref, Body: cut(text.Body, maxGoalBytes)}
	if draft.Waves, why = DraftChain(text.Body, d.home); why == "" {
		return draft, "", Failed.Errorf("%s does not look like a chain; give it sub-issues, headings such as \"Phase 1\", or a list of %d steps or tasks", ref, leastSteps)
	}
	if _, problems := draft.Resolve(d.home); len(problems) > 0 {
		return draft, "", Failed.Errorf("%s cannot be a chain: %s", ref, problems[0].Text)
	}
	return draft, why, nil
}

// Hint points at an open issue that looks like a chain.
type Hint struct {
	Item Ref
	Why  string
}

const maxHints = 3

// hints costs no read of its own, as the feed has the newest issues' texts.
func (d *decision) hints() (hints []Hint) {
	activity, _ := d.activity(d.home)
	for _, remark := range slices.Backward(activity.Remarks) {
		if _, placed := d.placeOf(remark.Item); remark.Outline == "" || placed || len(hints) == maxHints || d.state.Work[Lock{Item: remark.Item}].Owner != "" {
			continue
		}
		if item, known := d.item(remark.Item); known && !item.IsPull && item.State == Open && d.trusted(d.home, item.Author) {
			hints = append(hints, Hint{remark.Item, remark.Outline})
		}
	}
	return hints
}
