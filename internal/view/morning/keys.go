package morning

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// binding is a line of the key map, which feeds both dispatch and help.
type binding struct {
	keys string // as the help shows them, with commas between
	hint string // for the last line; empty to leave it out
	help string
	run  func() tea.Cmd
}

func (m *screen) keyMap() []binding {
	local := func(change func()) func() tea.Cmd { return func() tea.Cmd { change(); return nil } }
	// A decision waits for the last one, after which the list may be another.
	decision := func(run func(model.Assessment) tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd {
			if a, has := m.selected(); has && m.busy == "" {
				return run(a)
			}
			return nil
		}
	}
	return []binding{
		{"l", "land", "mark it to land, with what it stands on", decision(m.mark)},
		{"a", "all", "mark all that is ready, but for what you have skipped", decision(m.markAll)},
		{"s", "skip", "skip it, which also takes its mark away", decision(m.skip)},
		{"b", "send back", "send it back to its agent, with a note", decision(m.sendBack)},
		{"d", "drop", "close it and park its issue, after asking", decision(m.drop)},
		{"v", "approve", "approve it, as it is shown", decision(m.approve)},
		{"enter", "go", "land what is marked, after asking", decision(m.review)},
		{"j, down", "", "go to the next pull request", local(func() { m.goTo(m.cursor + 1) })},
		{"k, up", "", "go to the previous one", local(func() { m.goTo(m.cursor - 1) })},
		{"space, pgdown, ctrl+d", "", "scroll down a page", local(func() { m.scrollBy(m.paneHeight() - 1) })},
		{"u, pgup, ctrl+u", "", "scroll up a page", local(func() { m.scrollBy(1 - m.paneHeight()) })},
		{"J, shift+down", "", "scroll down a line", local(func() { m.scrollBy(1) })},
		{"K, shift+up", "", "scroll up a line", local(func() { m.scrollBy(-1) })},
		{"n", "", "go to the next file", local(func() { m.toFile(1) })},
		{"p", "", "go to the previous file", local(func() { m.toFile(-1) })},
		{"c", "", "show all of it, or what changed since it was sent back", local(func() { m.whole = !m.whole })},
		{"tab", "", "hide or show the list", local(func() { m.zoomed = !m.zoomed })},
		{"o", "", "open it in the browser", decision(m.open)},
		{"r", "", "read everything from GitHub again", decision(m.refresh)},
		{"?", "keys", "show or hide this help", local(func() { m.showsHelp = !m.showsHelp })},
		{"q, ctrl+c", "quit", "quit, and land nothing", m.quit},
	}
}

func (m *screen) press(key string) tea.Cmd {
	// The help hides the cursor, so no key may act on its row.
	if m.notice = (notice{}); m.showsHelp && key != "ctrl+c" {
		key = "?"
	}
	if key == "ctrl+c" {
		return tea.Quit
	}
	for _, b := range m.keyMap() {
		if slices.Contains(strings.Split(b.keys, ", "), key) {
			return b.run()
		}
	}
	return nil
}

func (m *screen) answer(key tea.KeyPressMsg) tea.Cmd {
	q, name := m.question, key.String()
	switch {
	case m.busy != "" && name == "ctrl+c":
		return tea.Quit
	case m.busy != "":
	case q.typed == nil && name == "y":
		m.question = nil
		return q.yes()
	case q.typed == nil && name != "enter", name == "esc", name == "ctrl+c":
		m.question, m.notice = nil, notice{}
	case q.typed == nil: // a second enter must neither confirm nor cancel
	case name == "backspace":
		text := []rune(*q.typed)
		*q.typed = string(text[:max(0, len(text)-1)])
	case name == "enter" && strings.TrimSpace(*q.typed) != "":
		return q.yes()
	default:
		*q.typed += key.Text
	}
	return nil
}

func (m *screen) quit() tea.Cmd {
	switch count := len(m.tips()); {
	case m.busy != "" && !m.leaving:
		m.leaving = true
		return m.tell("Press q again to quit without waiting for that", attention)
	case m.busy == "" && count > 0:
		m.question = &question{
			prompt: "Quit without landing the " + prose.Plural(count, "marked pull request") + "?",
			yes:    func() tea.Cmd { return tea.Quit },
		}
		return nil
	}
	return tea.Quit
}

func (m *screen) mark(a model.Assessment) tea.Cmd {
	all := m.withThoseBelow(a)
	if stuck, is := list.Find(all, func(b model.Assessment) bool { return !canLand(b) }); is {
		return m.tell(m.name(a.Pull)+" cannot land, as "+m.name(stuck.Pull)+" is "+stuck.Headline(), bad)
	}
	m.chosen[a.Pull] = true
	for _, b := range all {
		delete(m.skipped, b.Pull)
	}
	if m.next(); len(all) > 1 {
		return m.tell(m.name(a.Pull)+" lands with what it stands on: "+m.names(list.Map(all[1:], refOf)), strong)
	}
	return nil
}

func (m *screen) next() {
	if m.cursor+1 < len(m.pulls) {
		m.goTo(m.cursor + 1)
	}
}

func (m *screen) markAll(model.Assessment) tea.Cmd {
	if left := m.chooseAll(); len(left) > 0 {
		return m.tell("Left out: "+m.names(left)+". To land one anyway, read it and press l", attention)
	}
	return m.tell("All are marked; press enter to land them", strong)
}

func (m *screen) skip(a model.Assessment) tea.Cmd {
	m.skipped[a.Pull] = true
	m.next()
	if others := m.unmark(a.Pull); len(others) > 0 {
		return m.tell("What stands on "+m.name(a.Pull)+" is no longer marked: "+m.names(others), attention)
	}
	return nil
}

func judgementOf(a model.Assessment) wake.Judgement {
	return wake.Judgement{Pull: a.Pull, Seen: a.Evidence.Change()}
}

func (m *screen) approve(a model.Assessment) tea.Cmd {
	return m.send("Approving "+m.name(a.Pull), wake.Approve(judgementOf(a)), nil)
}

func (m *screen) sendBack(a model.Assessment) tea.Cmd {
	word := judgementOf(a)
	m.question = &question{prompt: "Send " + m.name(a.Pull) + " back:", typed: &word.Note, yes: func() tea.Cmd {
		m.unmark(a.Pull)
		return m.send("Sending "+m.name(a.Pull)+" back", wake.SendBack(word), nil)
	}}
	return nil
}

func (m *screen) drop(a model.Assessment) tea.Cmd {
	prompt := "Close " + m.name(a.Pull) + " and park its issue?"
	if above := m.above(a.Pull); len(above) > 0 {
		prompt = "Under " + m.names(above) + " lies " + m.name(a.Pull) + ". Close it and park its issue?"
	}
	m.question = &question{prompt: prompt, yes: func() tea.Cmd {
		m.unmark(a.Pull)
		return m.send("Dropping "+m.name(a.Pull)+", and rebuilding the train", wake.Drop(judgementOf(a)), nil)
	}}
	return nil
}

func (m *screen) refresh(model.Assessment) tea.Cmd {
	for key, diff := range m.diffs {
		if diff.err != nil {
			delete(m.diffs, key)
		}
	}
	return m.send("Reading GitHub", nil, nil)
}

// review reads the train again before it asks, since one changed pull request would have the whole landing refused.
func (m *screen) review(model.Assessment) tea.Cmd {
	underWay := slices.ContainsFunc(m.pulls, func(a model.Assessment) bool { return a.Landing != "" })
	if len(m.tips()) == 0 && !underWay {
		return m.tell("Nothing is marked; press l to mark this one, or a for all", attention)
	}
	return m.send("Checking that nothing has changed", nil, func() tea.Cmd {
		tips := m.tips()
		prompt := "Land " + prose.Plural(len(tips), "pull request") + " on " + m.train.Base + "?"
		if len(tips) == 0 {
			prompt = "Go on with the landing that is under way?"
		}
		m.question = &question{prompt: prompt, lines: m.summary(), yes: func() tea.Cmd {
			m.outcome.Land, m.outcome.Pulls = true, tips
			return tea.Quit
		}}
		return nil
	})
}

func (m *screen) open(a model.Assessment) tea.Cmd {
	return func() tea.Msg {
		err := m.Source.Open(a.Pull)
		return update(func() tea.Cmd {
			if err != nil {
				m.tell(err.Error(), bad)
			}
			return tea.ClearScreen // the browser may have written on it
		})
	}
}
