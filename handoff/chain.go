package handoff

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

var chainMarkers = markers{"<!-- gh-wake:chain:begin -->", "<!-- gh-wake:chain:end -->"}

// WithChain returns the text of a chain's issue with its status section up to date.
func (p Page) WithChain(body string, chain model.Chain) (string, error) {
	return chainMarkers.splice(body, blocks("### Status", p.chainLine(chain), graph(chain), p.waves(chain))+"\n")
}

func (p Page) chainLine(chain model.Chain) string {
	complete, all := chain.Count()
	line := fmt.Sprintf("**%s**, %d%%: %d of %d tasks are complete.", Literal(chain.Stage), chain.Progress(),
		complete, all)
	if headline := chain.Headline(); headline != "" {
		line += " Now: " + reason(prose.Sentence(headline))
	}
	return line
}

// waves lists them, with the tasks that need a look.
func (p Page) waves(chain model.Chain) string {
	var rows [][]string
	for _, wave := range chain.Waves {
		rows = append(rows, []string{
			Literal(wave.Name), p.link(wave.Item), Literal(wave.Stage), reason(wave.Why),
		})
		for _, task := range wave.Tasks {
			if (task.Stage == model.StageFailed || task.Stage == model.StageSkipped || task.Waiting) &&
				len(rows) < 2*maxDrawnTasks {
				rows = append(rows, []string{
					Literal(wave.Name + "/" + task.Name), p.titled(task.Item, task.Title), Literal(task.Word()),
					reason(task.Why),
				})
			}
		}
	}
	return table("Part | Issue | State | Why", rows, func(row []string) []string { return row })
}

// ChainSummary returns the comment that closes a chain.
func (p Page) ChainSummary(chain model.Chain) string {
	var tasks []model.Task
	var retries int
	for _, wave := range chain.Waves {
		for _, task := range wave.Tasks {
			task.Name, retries = wave.Name+"/"+task.Name, retries+max(0, task.Attempts-1)
			tasks = append(tasks, task)
		}
	}
	complete, all := chain.Count()
	line := fmt.Sprintf("**The chain %s is %s** after %s. Tasks complete: %d of %d. Retries: %d.",
		Literal(chain.Name), Literal(chain.Stage), times.Short(max(0, chain.Since.Sub(chain.StartedAt))),
		complete, all, retries)
	if chain.Stage == model.StageAborted {
		line += " It was " + reason(chain.Why) + ". Its open issues stay open, and no agent takes those that it made."
	}
	return shortened(blocks(model.SummaryMark, line,
		table("Task | Issue | State | Attempts | Pull request", tasks, func(t model.Task) []string {
			return []string{
				Literal(t.Name), p.link(t.Item), Literal(t.Stage), fmt.Sprint(t.Attempts), p.link(t.Pull),
			}
		})))
}

func (p Page) chains(chains []model.Chain) string {
	return table("Chain | Issue | State | Progress | Now", chains, func(c model.Chain) []string {
		return []string{
			Literal(c.Name), p.link(c.Item), Literal(c.Stage), fmt.Sprint(c.Progress(), "%"),
			reason(c.Headline()),
		}
	})
}

func (p Page) chainsAnswer(answer wake.ChainsReport) string {
	if answer.Draft != "" {
		definition := strings.ReplaceAll(Definition(answer.Chains[0]), "@", `\x40`)
		return blocks(Literal(answer.Draft)+".", fenced("yaml", strings.TrimSpace(definition)),
			"To start it like this, comment `/wake chain start` on that issue.")
	}
	defined := table("Definition | Check", answer.Definitions, func(d model.Definition) []string {
		if d.Err != nil {
			return []string{Literal(d.Name), Literal(d.Err.Error())}
		}
		return []string{Literal(d.Name), "valid"}
	})
	if len(answer.Chains) == 1 && defined == "" {
		return blocks(p.link(answer.Chains[0].Item)+": "+p.chainLine(answer.Chains[0]), p.waves(answer.Chains[0]))
	}
	return cmp.Or(blocks(p.chains(answer.Chains), defined), "There is no such chain.")
}
