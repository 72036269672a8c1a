package handoff

import (
	"cmp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

// Digest is the dashboard on the state branch.
type Digest struct {
	Status   *explain.StatusReport
	Verdicts []signals.AgentVerdict // none if this commit did not look at GitHub
	Queue    *explain.QueueReport   // likewise
	Events   []model.Event
	// Previous gives the parts that this commit knows nothing of. The digest
	// rides along with other changes, and costs no read of its own.
	Previous string
}

// Digest returns the README of the state branch.
func (p Page) Digest(d Digest) string {
	isPull := func(w model.Wait) bool { return w.Kind == model.WaitPull }
	waits := p.waits(list.Without(d.Status.Waiting, isPull))
	pulls, queue := section(d.Previous, "pulls"), p.withoutClaimed(section(d.Previous, "queue"), d.Status)
	proofs := section(d.Previous, "proofs")
	if d.Status.SawPulls {
		pulls = p.waits(list.Only(d.Status.Waiting, isPull))
		proofs = headed("## Pull requests", blocks(TrainLine(d.Status.Train), p.pulls(d.Status.Pulls)))
	}
	if d.Queue != nil {
		queue = blocks(p.queue(d.Queue), "_As of "+clock(d.Status.Now)+"._")
	}
	if waits+pulls == "" {
		waits = "Nothing."
	}
	return document(
		"# Agents of "+Literal(p.Home.Repo),
		"As of "+clock(d.Status.Now)+
			", when something last changed. For a fresh look, comment `/wake status` on any issue.",
		"## Waiting for a person", waits, marked("pulls", pulls),
		"## Agents", p.agents(d.Status.Agents, d.Verdicts),
		marked("proofs", proofs), headed("## Chains", p.chains(d.Status.Chains)),
		headed("## Claims", p.claims(d.Status.Claims)),
		"## Queue", marked("queue", cmp.Or(queue, "The next tick fills this in.")),
		headed("## Recent outcomes", p.outcomes(d.Events)),
		"---", "gh-wake writes this branch. Do not merge it or edit it by hand.",
	)
}

const landingAdvice = " To land it, and nothing that boards later, run "

// AdvisesLanding reports whether a digest has such advice from [TrainLine].
func AdvisesLanding(digest string) bool {
	for line := range strings.Lines(section(digest, "proofs")) {
		if strings.HasPrefix(line, "The train **") {
			return strings.Contains(line, landingAdvice)
		}
	}
	return false
}

// TrainLine names the train, and the command that pins it. It is empty if there is none.
func TrainLine(train *explain.TrainReport) string {
	if train == nil || train.ID == "" {
		return ""
	}
	line := "The train **" + train.ID + "** is proven as a whole."
	if command := train.Command(); command != "" {
		line += landingAdvice + "`" + command + "` or comment `/wake land all " + train.ID + "`."
	}
	return line
}

func marked(name, block string) string {
	return blocks("<!-- "+name+" -->", block, "<!-- /"+name+" -->")
}

func section(digest, name string) string {
	_, rest, _ := strings.Cut(digest, "\n<!-- "+name+" -->\n")
	block, _, closed := strings.Cut(rest, "\n<!-- /"+name+" -->\n")
	if !closed {
		return ""
	}
	return strings.TrimSpace(block)
}

// withoutClaimed keeps an older queue from listing what the claims above it hold.
func (p Page) withoutClaimed(queue string, status *explain.StatusReport) string {
	return strings.Join(slices.DeleteFunc(strings.Split(queue, "\n"), func(line string) bool {
		return slices.ContainsFunc(slices.Concat(status.Claims, status.Parked), func(w model.Work) bool {
			return w.Duty == model.DutyWork && strings.HasPrefix(line, "| "+p.link(w.Item)+" |")
		})
	}), "\n")
}
