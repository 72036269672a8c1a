package wake

import (
	"fmt"
	"strings"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

// SteerChain acts on a chain, a wave or a task. It reports a [ChainsReport].
type SteerChain struct {
	Verb chain.ChainVerb
	// Words name what is meant: a chain, one of its waves or tasks, both, or an issue.
	Words []string
	As    model.Name // the agent that speaks; empty for a person

	here model.Ref // the issue on which it was said, for when the words name nothing
}

func (c SteerChain) apply(d *decision) error {
	err := world.OnlyPerson(d.World, c.As, string(c.Verb)+" a chain")
	if err != nil && c.Verb != chain.ChainEvaluate {
		return err
	}
	moves := len(d.Events)
	d.Leniently(func() { settle(d) })
	everything := len(c.Words) == 0 && (c.Verb == chain.ChainEvaluate || c.Verb == chain.ChainReap)
	p, err := chain.FindPlace(d.World, c.Words, c.here)
	if !everything {
		if err != nil {
			return err
		}
		if err := chain.Steer(d.Ledger, c.Verb, p); err != nil {
			return err
		}
	}
	d.Leniently(func() { chain.SettleAll(d.Ledger) })
	for _, event := range d.Events[moves:] {
		if event.Type == model.EventChain || event.Type == model.EventWave || event.Type == model.EventTask {
			d.Note("%s", event.Transition())
		}
	}
	if len(d.Notes) == 0 {
		d.Note("Nothing has changed")
	}
	d.report(ChainsReport{Chains: chain.Copy(d.World, func(each model.Chain) bool {
		return everything && !each.Ended() || p.Chain != nil && each.Name == p.Chain.Name
	})})
	return nil
}

// ChainsReport answers a command about chains.
type ChainsReport struct {
	Chains      []model.Chain
	Definitions []model.Definition
	Draft       string // why the only chain, which is a draft, is suggested
}

// Chains asks how the chains stand, as the next tick will leave them. It reports
// a [ChainsReport] and is not meant to be committed.
type Chains struct {
	Words []string // as for [SteerChain]; none for all
	// Defined also reports the definitions, and with Words that is all that it does.
	Defined bool
}

func (c Chains) apply(d *decision) error {
	var report ChainsReport
	named := len(c.Words) > 0
	if c.Defined {
		report.Definitions, _ = d.Definitions()
	}
	if named {
		report.Definitions = list.Only(report.Definitions, func(definition model.Definition) bool {
			return strings.EqualFold(definition.Name, c.Words[0])
		})
	}
	for _, definition := range report.Definitions {
		chain.WarnOfMissingAgents(d.World, definition)
	}
	if c.Defined && named {
		d.report(report)
		return nil
	}
	if len(d.State.Chains) > 0 {
		d.Leniently(func() { settle(d) })
	}
	p, err := chain.FindPlace(d.World, c.Words, model.Ref{})
	if named && err != nil {
		return err
	}
	report.Chains = chain.Copy(d.World, func(each model.Chain) bool {
		return !named || each.Name == p.Chain.Name
	})
	d.report(report)
	return nil
}

// SuggestChain drafts a chain from an issue's text. Its report is a [ChainsReport].
type SuggestChain struct {
	Issue model.Ref
}

func (c SuggestChain) apply(d *decision) error {
	draft, why, err := chain.Suggest(d.World, d.Spelled(c.Issue))
	if err == nil {
		why = fmt.Sprintf("%s looks like a chain: %s", draft.Item, why)
		d.report(ChainsReport{Chains: []model.Chain{draft}, Draft: why})
	}
	return err
}
