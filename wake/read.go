package wake

// Reading is an issue or pull request as an agent may see it.
type Reading struct {
	Item Ref `json:"item"`
}

// ReadItem reads an issue or pull request for an agent. It sets [Plan.Reading] and changes nothing.
type ReadItem struct {
	Agent Name // may be empty, for a person
	Item  Ref  // zero means the item of the agent's turn or claim
}

func (c ReadItem) apply(d *decision) error {
	d.plan.Reading = &Reading{Item: d.spelled(c.Item)}
	return nil
}
