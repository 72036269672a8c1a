package wake

import (
	"strings"

	"example.com/gh-wake/wake/backlog"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// Why asks for the verdict on one agent or one item, with its evidence. It reports
// an [explain.WhyReport] and is not meant to be committed.
type Why struct {
	Agent model.Name
	Item  model.Ref
	Tick  Tick // as in [Overview]
}

// ParseWhy reads an item or else an agent's name. Write @12 for an agent called 12.
func ParseWhy(subject string, home model.Repo) (Why, error) {
	item, err := model.ParseRef(subject, home)
	if err == nil || strings.ContainsAny(subject, "#/") {
		return Why{Item: item}, err
	}
	agent, err := model.ParseName(subject)
	return Why{Agent: agent}, err
}

func (c Why) apply(d *decision) error {
	if c.Agent == "" {
		settle(d)
		foresee(d)
		ref := d.Spelled(c.Item)
		if item, _ := d.Item(ref); item.State == model.Missing {
			return fault.Failed.Errorf("%s %s", ref, backlog.NotOpen(d.World, item).Why)
		}
		d.report(&explain.WhyReport{Now: d.Now, Item: explain.VerdictOn(d.World, ref)})
		return nil
	}
	agent, err := d.Agent(c.Agent)
	if err != nil {
		return err
	}
	settle(d)
	verdicts, err := verdicts(d, c.Tick, []model.Member{agent})
	if err == nil {
		d.report(&explain.WhyReport{Now: d.Now, Agent: &verdicts[0]})
	}
	return err
}
