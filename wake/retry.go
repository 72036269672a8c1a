package wake

// Retry unparks an item, resets its counts and sends its failed writes again. A pull request stands for its issue too.
type Retry struct {
	Item Ref
	As   Name // empty for a person
}

func (c Retry) apply(d *decision) error {
	ref := d.spelled(c.Item)
	if as := d.speaking(c.As); as != "" {
		return Denied.Errorf("%s is an agent, and only a person may retry %s; run this under your own login, without --as and WAKE_AGENT", as, ref)
	}
	var locks []Lock
	var item Item
	d.leniently(func() {
		locks = d.relatedLocks(ref)
		item, _ = d.item(ref)
	})
	notes := len(d.plan.Notes)
	for _, lock := range locks {
		work := d.state.Work[lock]
		switch {
		case work.Parked != nil:
			d.note("%s is no longer parked", lock.Item)
		case work.Counts != (Counts{}):
			d.note("%s was not parked; its counts start afresh", lock.Item)
		case len(work.Declines) > 0:
			d.note("%s is offered again to the agents that it was kept from", lock.Item)
		default:
			continue
		}
		d.leniently(func() { d.unpark(lock, "retried by "+string(person(d.actor()))) })
	}
	d.retryWrites(ref)
	switch {
	case len(d.plan.Notes) > notes:
	case item.State == Missing:
		return Failed.Errorf("%s %s", ref, d.notOpen(item).Why)
	default:
		d.note("%s is not parked", ref)
	}
	return nil
}
