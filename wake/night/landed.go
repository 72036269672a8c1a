package night

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Landed is an agent's pull request that was merged, by gh-wake or by hand.
type Landed struct {
	Pull  model.Ref
	Agent model.Name
	At    time.Time
	// Title and Proof are empty where they are no longer known.
	Title, Proof string
}

func (l Log) landed(from time.Time, titles model.Titles) (all []Landed) {
	for _, event := range l.Events {
		// One that gh-wake has merged is logged at once, and again when it is seen to be closed.
		merged := event.Type == model.EventLanded || event.Type == model.EventLanding && event.Outcome == "merged"
		if !merged || event.At.Before(from) ||
			slices.ContainsFunc(all, func(x Landed) bool { return x.Pull == event.Item }) {
			continue
		}
		stop, _ := list.Find(l.Landed, func(x model.Landed) bool { return x.Pull == event.Item })
		delivered, _ := list.Newest(l.Events, func(e model.Event) bool {
			return e.Delivered() && e.Detail == event.Item.String()
		})
		delivery := Delivery{Pull: event.Item, Issue: delivered.Item, At: delivered.At}
		l.addProof(&delivery)
		title := cmp.Or(stop.Title, titles[event.Item])
		all = append(all, Landed{event.Item, event.Agent, event.At, title, delivery.Proof})
	}
	return all
}
