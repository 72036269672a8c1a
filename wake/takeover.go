package wake

import (
	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// Takeover gives an item to the person who says so, with its issue or pull request. Its turn ends, and no agent works
// on either until [Retry] hands them back.
type Takeover struct {
	Item model.Ref
	As   model.Name // empty for a person
}

func (c Takeover) apply(d *decision) error {
	ref := d.Spelled(c.Item)
	if err := world.OnlyPerson(d.World, c.As, "take over "+ref.String()); err != nil {
		return err
	}
	item, known := d.Item(ref)
	if found := backlog.NotOpen(d.World, item); known && found.Kind != "" {
		return fault.Failed.Errorf("%s %s", ref, found.Why)
	}
	// What cannot be read must not keep a person from their own work.
	d.Leniently(func() {
		sweep(d) // an earlier /wake retry must not be applied after this
		ledger.TakeOver(d.Ledger, ref)
	})
	return nil
}
