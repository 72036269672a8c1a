package handoff

import (
	"cmp"

	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/signals"
)

// Summary is a workflow run's page.
type Summary struct {
	Tick     *deal.TickReport      // nil if the tick failed outright
	Status   *explain.StatusReport // likewise
	Problems []string
	DryRun   bool
}

// Summary returns the Action's step summary.
func (p Page) Summary(s Summary) string {
	parts := []string{"## gh-wake"}
	for _, problem := range s.Problems {
		parts = append(parts, "> [!CAUTION]\n> "+reason(problem))
	}
	if s.Tick == nil {
		return document(parts...)
	}
	if s.DryRun {
		parts = append(parts, "> [!NOTE]\n> This was a dry run: nothing was sent.")
	}
	verdicts := table("Agent | State | Why", s.Tick.Agents, func(v signals.AgentVerdict) []string {
		return []string{Literal(v.Name), v.Word(), reason(v.Reason)}
	})
	return document(append(parts,
		headed("### Waiting for a person", p.waits(s.Status.Waiting)),
		"### Verdicts", p.backlog(s.Tick.Release, s.Tick.Census),
		cmp.Or(verdicts, "Nobody was woken: "+Literal(s.Tick.WhyNobody)+"."),
		headed("### Claims", p.claims(s.Status.Claims)),
	)...)
}
