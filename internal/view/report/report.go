// Package report renders a [night.Night] as Markdown, as one HTML page and as
// JSON. Begin with [Report]. Every figure comes from package wake.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
)

// Report is a night, and what waits for a person after it.
type Report struct {
	// Screen says whether a command that is advised must name its repository.
	Screen view.Screen

	Repo     model.Repo
	Night    night.Night
	Waiting  []model.Wait
	Train    explain.TrainReport
	Chains   []model.Chain
	Said     []Said
	Unseen   []Unseen
	Problems []string // failed reads, for which Waiting may be incomplete
	ItemURL  func(model.Ref) string
	Zone     *time.Location
}

// state is what an agent did, in the word that every other view has for it.
type state struct {
	Doing       night.Doing
	Word        signals.Phase
	Note, Glyph string
}

var states = []state{
	{night.DoingWork, signals.PhaseWorking, "", "█"},
	{night.DoingWait, signals.PhaseWaking, " while work waited", "▒"},
	{night.DoingLimited, signals.PhaseResting, " at a limit", "░"},
	// Work may have waited while nothing ticked, which leaves no trace in the log.
	{night.DoingNothing, signals.PhaseAsleep, ", or no bridge ran", "·"},
	{night.DoingHeld, signals.PhaseHeld, "", "x"},
}

func (s state) Label() string { return string(s.Word) + s.Note }

func stateOf(doing night.Doing) state {
	return states[slices.IndexFunc(states, func(s state) bool { return s.Doing == doing })]
}

type figure struct{ Label, Value, Note string }

func (r Report) figures() []figure {
	night := r.Night
	toWake := figure{"From work to wake", "unknown", "no turn began"}
	if delays := night.ToWake; delays.Count > 0 {
		toWake.Value, toWake.Note = times.Short(delays.Median), "median; the longest was "+times.Short(delays.Longest)
	}
	wasted := figure{"Wasted turns", fmt.Sprintf("%d of %d", len(night.Wasted), night.Turns), ""}
	if lost := night.WastedTime(); lost > 0 {
		wasted.Note = times.Short(lost) + " in all"
	}
	cost := figure{"Cost", "unknown", "no harness reported it"}
	if night.Priced > 0 {
		cost.Value, cost.Note = night.Cost.String(),
			fmt.Sprintf("at list price, for %d of %d turns", night.Priced, night.Turns)
	}
	figures := []figure{
		{"Pull requests", fmt.Sprint(len(night.Deliveries)), ""},
		toWake,
		wasted,
		{"Unanswered pulses", fmt.Sprint(night.Unanswered), ""},
		cost,
	}
	if night.Proofs > 0 {
		figures = append(figures, figure{"Flaky proofs", fmt.Sprintf("%d of %d", night.Flaky, night.Proofs), ""})
	}
	for _, chain := range r.Chains {
		figures = append(figures, figure{
			"Chain " + chain.Name, fmt.Sprint(chain.Progress(), "%"),
			strings.TrimSuffix(string(chain.Stage)+": "+r.reason(chain.Headline()), ": "),
		})
	}
	return figures
}

func (r Report) length() time.Duration { return r.Night.To.Sub(r.Night.From) }

func (r Report) period() string {
	const layout = "Mon 2 Jan 15:04"
	return fmt.Sprintf("%s to %s (%s)", r.Night.From.In(r.Zone).Format(layout),
		r.Night.To.In(r.Zone).Format(layout+" MST"), times.Short(r.length()))
}

// clock writes a time with as much of its date as the night's length calls for.
func (r Report) clock(t time.Time) string {
	if r.length() > 24*time.Hour {
		return t.In(r.Zone).Format("2 Jan 15:04")
	}
	return t.In(r.Zone).Format("15:04")
}

func (r Report) readersClock() times.Clock { return times.In(r.Zone, r.Night.To) }

// reason makes one line of a text of gh-wake's own, with its times in the reader's zone.
func (r Report) reason(text string) string { return prose.OneLine(r.readersClock().Reword(text)) }

func (r Report) why(wait model.Wait) string { return prose.OneLine(wait.Reason(r.readersClock())) }

func spent(agent night.Agent, doing night.Doing) string {
	if span := agent.Spent(doing); span >= time.Second {
		return times.Short(span)
	}
	return "–"
}
