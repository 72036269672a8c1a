package wake

import (
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/publish"
)

// Retry unparks an item, resets its counts and sends its failed writes again. A pull request stands for its issue too.
type Retry struct {
	Item model.Ref
	As   model.Name // empty for a person
}

func (c Retry) apply(d *decision) error {
	d.Leniently(func() { sweep(d) }) // obey waiting comments first, or an older /wake takeover would undo this
	return publish.Retry(d.Ledger, d.Spelled(c.Item), c.As)
}
