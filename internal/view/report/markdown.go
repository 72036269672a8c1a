package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

const barCells = 60

type markdown struct {
	Report
	text strings.Builder
}

// Markdown writes the report so that it can be read as it is, or posted on GitHub.
func (r Report) Markdown(out io.Writer) error {
	m := &markdown{Report: r}
	m.line("# Agents' report for %s\n\n%s", handoff.Literal(r.Repo), r.period())
	m.waiting()
	m.train()
	m.said()
	m.line("\n## In figures\n")
	for _, f := range r.figures() {
		if f.Note != "" {
			f.Value += " (" + handoff.Literal(f.Note) + ")"
		}
		m.line("- %s: %s", handoff.Literal(f.Label), f.Value)
	}
	m.agents()
	records := r.records()
	for _, row := range records.Rows {
		row[0] = handoff.Literal(row[0]) // the agent's name; the rest are figures
	}
	m.table(records.Heading, records.Rows, records.Columns...)
	m.table("Resting at a limit", list.Map(r.Night.Limits, m.limitRow), "At", "Agent", "For", "Why")
	m.table("Pull requests", list.Map(r.Night.Deliveries, m.deliveryRow), "At", "Agent", "Pull request", "For", "Proof")
	m.table("Wasted turns", list.Map(r.Night.Wasted, m.wastedRow), "At", "Agent", "Work", "Took", "Why")
	_, err := io.WriteString(out, m.text.String())
	return err
}

func (m *markdown) line(format string, args ...any) { fmt.Fprintf(&m.text, format+"\n", args...) }

func (m *markdown) row(cells ...string) { m.line("| %s |", strings.Join(cells, " | ")) }

func (m *markdown) header(cells ...string) {
	m.row(cells...)
	m.line("|%s", strings.Repeat("---|", len(cells)))
}

func (m *markdown) link(item model.Ref) string { return fmt.Sprintf("[%s](%s)", item, m.ItemURL(item)) }

func (m *markdown) titled(item model.Ref) string {
	return strings.TrimSpace(m.link(item) + " " + handoff.Literal(m.Night.Titles[item]))
}

func (m *markdown) waiting() {
	m.line("\n## Waiting for a person\n")
	for _, wait := range m.Waiting {
		subject := handoff.Literal(wait.Subject())
		if !wait.Item.IsZero() {
			subject = m.link(wait.Item)
		}
		if wait.Title != "" {
			subject += " " + handoff.Literal(wait.Title)
		}
		next := "Next: " + handoff.Literal(wait.Cure)
		if strings.HasPrefix(wait.Cure, "gh ") || strings.HasPrefix(wait.Cure, "git ") {
			next = "Run `" + prose.OneLine(wait.Cure) + "`"
		}
		m.line("- **%s** %s: %s %s", wait.Kind, subject, handoff.Literal(prose.Sentence(m.why(wait))), next)
	}
	for _, problem := range m.Problems {
		m.line("- **This list may be incomplete:** %s", handoff.Literal(m.reason(problem)))
	}
	if len(m.Waiting)+len(m.Problems) == 0 {
		m.line("Nothing.")
	}
}

func (m *markdown) said() {
	if len(m.Said)+len(m.Unseen) == 0 {
		return
	}
	m.line("\n## What the agents report")
	for _, said := range m.Said {
		m.line("\n**%s** on %s at %s:\n", handoff.Literal(said.Agent), m.titled(said.Item), m.clock(said.At))
		lines := list.Map(strings.Split(said.Text, "\n"), handoff.Literal)
		m.line("%s", handoff.Quote(strings.Join(lines, "\n")))
	}
	for _, unseen := range m.Unseen {
		m.line("\n%s", handoff.Literal(unseen.String()))
	}
}

func (m *markdown) agents() {
	m.line("\n## Agents\n")
	if len(m.Night.Agents) == 0 {
		m.line("There are none yet. To add one, run `gh wake join`.")
		return
	}
	from, to := m.clock(m.Night.From), m.clock(m.Night.To)
	m.line("```text\n%s%*s", from, barCells-len(from), to)
	for _, agent := range m.Night.Agents {
		m.line("%s  %s", m.bar(agent.Timeline), prose.OneLine(string(agent.Name)))
	}
	var legend []string
	for _, s := range states {
		legend = append(legend, s.Glyph+" "+s.Label())
	}
	m.line("\n%s\n```\n", strings.Join(legend, "   "))
	m.header("Agent", "Working", "Waking", "Resting", "Asleep", "Held", "Turns", "Wasted", "Pull requests")
	for _, agent := range m.Night.Agents {
		cells := []string{handoff.Literal(agent.Name)}
		for _, s := range states {
			cells = append(cells, spent(agent, s.Doing))
		}
		m.row(append(cells, fmt.Sprint(agent.Turns), fmt.Sprint(agent.Wasted), fmt.Sprint(agent.Deliveries))...)
	}
}

// bar gives each cell the state that fills most of it.
func (m *markdown) bar(timeline []night.Stretch) string {
	var bar strings.Builder
	cell := m.length() / barCells
	for i := range time.Duration(barCells) {
		shares, top := map[night.Doing]time.Duration{}, night.DoingNothing
		for _, s := range timeline {
			shares[s.Doing] += max(0, min(s.To.Sub(m.Night.From), (i+1)*cell)-max(s.From.Sub(m.Night.From), i*cell))
			if shares[s.Doing] > shares[top] {
				top = s.Doing
			}
		}
		bar.WriteString(stateOf(top).Glyph)
	}
	return bar.String()
}

// table leaves out one that has no rows. The cells are Markdown already.
func (m *markdown) table(heading string, rows [][]string, columns ...string) {
	if len(rows) == 0 {
		return
	}
	m.line("\n## %s\n", heading)
	m.header(columns...)
	for _, row := range rows {
		m.row(row...)
	}
}

func (m *markdown) limitRow(limit night.Limit) []string {
	return []string{
		m.clock(limit.From), handoff.Literal(limit.Agent), times.Short(limit.To.Sub(limit.From)),
		handoff.Literal(m.reason(limit.Why)),
	}
}

func (m *markdown) deliveryRow(d night.Delivery) []string {
	return []string{
		m.clock(d.At), handoff.Literal(d.Agent), m.link(d.Pull), m.titled(d.Issue), handoff.Literal(d.Standing()),
	}
}

func (m *markdown) wastedRow(turn night.Turn) []string {
	return []string{
		m.clock(turn.From), handoff.Literal(turn.Agent),
		handoff.Literal(turn.Entry.Kind) + " " + m.titled(turn.Entry.Item),
		times.Short(turn.To.Sub(turn.From)), handoff.Literal(m.reason(turn.Why())),
	}
}
