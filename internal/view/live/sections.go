package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
)

const draftExcerpt = 300

type section struct {
	title, remark string
	rows          []row
}

type row struct {
	id      string // the same from frame to frame
	agent   model.Name
	item    model.Ref
	asks    bool      // it is a question
	since   time.Time // shown as an age before the cells, unless zero
	cells   []cell
	details []string // shown while the row is selected
}

type cell struct {
	text string
	tone tone
}

func plain[T ~string](text T) cell { return cell{text: string(text)} }

func named(item model.Ref, titles model.Titles) cell {
	return plain(joinFilled(" ", item.String(), titles[item]))
}

// word is a cell that says how things stand.
func word[T ~string](text T) cell { return cell{string(text), toneOf[string(text)]} }

func sectionsOf(f *Frame, clock times.Clock) []section {
	isEmpty := func(s section) bool { return len(s.rows) == 0 && s.remark == "" }
	return slices.DeleteFunc([]section{
		waiting(f, clock), agents(f, clock), running(f), pulls(f), chains(f, clock), queues(f), drafts(f),
		pulses(f, clock),
	}, isEmpty)
}

// joinFilled joins the parts that are not empty.
func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func waiting(f *Frame, clock times.Clock) section {
	s := section{title: "WAITING FOR A PERSON"}
	for _, w := range f.Status.Waiting {
		w.Why = w.Reason(clock)
		asks, next := w.Kind == model.WaitQuestion, "Run: "
		if asks {
			next = "Press a to answer, or run: "
		}
		s.rows = append(s.rows, row{
			id: fmt.Sprint("wait ", w.Kind, w.Subject()), agent: w.Agent, item: w.Item, asks: asks,
			cells:   []cell{{string(w.Kind), attention}, plain(w.Subject()), plain(joinFilled(": ", w.Title, w.Why))},
			details: []string{joinFilled(" ", w.Subject(), w.Title), w.Why, next + w.Cure},
		})
	}
	if len(s.rows) == 0 && len(f.Problems) == 0 {
		s.remark = "nothing"
	}
	return s
}

func agentRowID(name model.Name) string { return "agent " + string(name) }

func agents(f *Frame, clock times.Clock) section {
	s := section{title: "AGENTS"}
	for i, agent := range f.Status.Agents {
		verdict, why := f.Verdicts[i], clock.Reword(agent.Standing(f.Verdicts))
		r := row{
			id: agentRowID(agent.Name), agent: agent.Name,
			cells: []cell{plain(agent.Name), word(agent.Word(f.Verdicts))},
		}
		r.details = []string{fmt.Sprintf("%s: %s", agent.Name, why)}
		if change := verdict.Change.Describe(f.Status.Now, clock); change != "" {
			r.details[0] += ". This changes " + change
		}
		for _, signal := range verdict.Signals.Named() {
			mark := cell{"✗" + signal.Name, quiet}
			if signal.On {
				mark = cell{"✓" + signal.Name, good}
			}
			r.cells, r.details = append(r.cells, mark), append(r.details, mark.text+": "+clock.Reword(signal.Evidence))
		}
		r.cells = append(r.cells, plain(why))
		var queue []string
		for _, entry := range verdict.Queue {
			queue, r.item = append(queue, entry.String()), cmp.Or(r.item, entry.Item)
		}
		if agent.Pulse != nil {
			r.item = cmp.Or(agent.Pulse.Claimed.Item, r.item)
		}
		r.details = append(r.details, "queue: "+cmp.Or(strings.Join(queue, ", "), "empty"))
		s.rows = append(s.rows, r)
	}
	if len(s.rows) == 0 {
		s.remark = "none yet; list them in .github/wake.yml, or run gh wake join"
	}
	return s
}

func running(f *Frame) section {
	s := section{title: "RUNNING TURNS"}
	for _, agent := range f.Status.Agents {
		if agent.Phase != signals.PhaseWorking {
			continue
		}
		r := row{
			id: "turn " + string(agent.Name), agent: agent.Name,
			details: []string{fmt.Sprintf("%s: %s", agent.Name, agent.Detail)},
		}
		doing := agent.Detail
		if pulse := agent.Pulse; pulse != nil && !pulse.Waiting() {
			r.item, r.since, doing = pulse.Claimed.Item, pulse.TakenAt, pulse.ExpectedAction
		}
		claim, _ := list.Find(f.Status.Claims, func(w model.Work) bool { return w.Item == r.item })
		r.cells = []cell{plain(agent.Name), plain(joinFilled(": ", doing, claim.Title))}
		s.rows = append(s.rows, r)
	}
	return s
}

func pulls(f *Frame) section {
	s := section{title: "PULL REQUESTS"}
	for _, pull := range f.Status.Pulls {
		s.rows = append(s.rows, row{
			id: "pull " + pull.Pull.String(), agent: pull.Agent, item: pull.Pull,
			cells: []cell{
				plain(pull.Pull.String()), word(pull.Word()), word(pull.Risk() + " risk"), plain(pull.Title),
			},
			details: append([]string{joinFilled("; ", pull.Headline(), pull.Caveat())}, pull.Findings()...),
		})
	}
	return s
}

func chains(f *Frame, clock times.Clock) section {
	s := section{title: "CHAINS"}
	for _, chain := range f.Status.Chains {
		waves := list.Map(chain.Waves, func(wave model.Wave) string { return wave.Name + " " + string(wave.Stage) })
		s.rows = append(s.rows, row{
			id: "chain " + chain.Name, item: chain.Item,
			cells: []cell{
				plain(chain.Name), word(chain.Stage), plain(fmt.Sprint(chain.Progress(), "%")),
				plain(clock.Reword(chain.Headline())),
			},
			details: []string{
				joinFilled(" ", chain.Item.String(), chain.Title), strings.Join(waves, ", "),
				"Run: gh wake chain status " + chain.Name,
			},
		})
	}
	return s
}

// queues lists what is some agent's own, then what anyone may take.
func queues(f *Frame) section {
	s := section{title: "QUEUES", remark: joinFilled("; ", f.Queue.Remark, f.Queue.Census.Describe(f.Queue.Release))}
	add := func(agent model.Name, entry model.Entry) {
		s.rows = append(s.rows, row{
			id: fmt.Sprint("entry ", agent, " ", entry), agent: agent, item: entry.Item,
			cells: []cell{
				plain(cmp.Or(agent, "anyone")), plain(entry.Kind), plain(entry.Item.String()),
				plain(joinFilled(": ", entry.Title, entry.Why)),
			},
			details: []string{joinFilled(" ", entry.String(), entry.Title), entry.Why},
		})
	}
	for _, verdict := range f.Verdicts {
		for _, entry := range verdict.Queue {
			if entry.Kind != model.KindBacklog &&
				!slices.ContainsFunc(f.Queue.Entries, func(free model.Entry) bool { return free.Item == entry.Item }) {
				add(verdict.Name, entry)
			}
		}
	}
	for _, entry := range f.Queue.Entries {
		add("", entry)
	}
	return s
}

func drafts(f *Frame) section {
	s, titles := section{title: "DRAFTS ON THIS MACHINE"}, model.TitlesIn(f.Recent)
	for _, draft := range slices.Backward(f.Drafts) {
		r := row{
			id: "draft " + string(*draft.Pulse), agent: *draft.Agent, item: *cmp.Or(draft.Item, &model.Ref{}),
			since: draft.At,
		}
		r.cells = []cell{plain(r.agent), plain(draft.Source), named(r.item, titles), plain(draft.Story())}
		_, message, _ := strings.Cut(draft.Prompt, "\n\n") // the first paragraph is always the same
		r.details = []string{
			draft.Story(), message[:min(len(message), draftExcerpt)],
			"Run: gh wake log --drafts --agent " + string(r.agent),
		}
		s.rows = append(s.rows, r)
	}
	return s
}

// pulses lists each pulse by its latest event, newest first.
func pulses(f *Frame, clock times.Clock) section {
	s, listed := section{title: "RECENT PULSES"}, map[model.PulseID]bool{"": true}
	titles := model.TitlesIn(f.Recent)
	for _, event := range slices.Backward(f.Recent) {
		if listed[event.Pulse] {
			continue
		}
		listed[event.Pulse], event.Detail = true, clock.Reword(event.Detail)
		stage := word(cmp.Or(event.Outcome, strings.TrimPrefix(string(event.Type), "pulse.")))
		if event.Fruitless && stage.tone == good {
			stage.tone = attention
		}
		s.rows = append(s.rows, row{
			id: "pulse " + string(event.Pulse), agent: event.Agent, item: event.Item, since: event.At,
			cells: []cell{plain(event.Agent), stage, named(event.Item, titles), plain(event.Detail)},
			details: []string{
				fmt.Sprintf("pulse %s to %s for %s", event.Pulse, event.Agent, event.Item),
				joinFilled(": ", stage.text, event.Detail),
			},
		})
	}
	return s
}
