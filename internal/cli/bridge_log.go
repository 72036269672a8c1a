package cli

import (
	"fmt"
	"regexp"
	"sync"
	"time"

	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const (
	// A warning that still holds is repeated this often.
	warningGap = 30 * time.Minute
	keptTurns  = 1000
)

// stampedPrinter prints lines with their time.
type stampedPrinter struct {
	screen         view.Screen
	layout, prefix string
}

func (a *app) openPrinter(logPath string) (stampedPrinter, error) {
	if logPath == "" {
		printer := stampedPrinter{screen: a.Screen, layout: time.TimeOnly}
		if a.format.wanted() {
			printer.screen.Out = a.Screen.Err
		}
		return printer, nil
	}
	file := &logFile{path: logPath}
	if _, err := file.Write(nil); err != nil {
		return stampedPrinter{}, fault.Misused.Errorf(
			"the log cannot be written (%w); name another file with --log", err)
	}
	return stampedPrinter{screen: view.Screen{Out: file, Err: file, Clock: a.Screen.Clock}, layout: time.DateTime}, nil
}

func (p stampedPrinter) stamped(format string, args ...any) view.Verbatim {
	return view.Verbatim(time.Now().Format(p.layout) + " " + p.prefix + p.screen.Sprintf(format, args...))
}

func (p stampedPrinter) line(format string, args ...any) {
	p.screen.Line("%s", p.stamped(format, args...))
}

func (p stampedPrinter) remark(format string, args ...any) {
	p.screen.Remark("%s", p.stamped(format, args...))
}

// bridgeLog prints a line whenever there is something new to say.
type bridgeLog struct {
	stampedPrinter
	journal journal.Journal
	turns   []endedTurn
	said    map[string]string
	// unexplained has each agent's last turn, if its end was printed without a reason. The log may add one.
	unexplained map[model.Name]model.PulseID

	mu     sync.Mutex // a turn may warn too
	warned map[string]time.Time
}

func newBridgeLog(printer stampedPrinter) *bridgeLog {
	return &bridgeLog{
		stampedPrinter: printer, said: map[string]string{}, unexplained: map[model.Name]model.PulseID{},
		warned: map[string]time.Time{},
	}
}

type endedTurn struct {
	Agent   model.Name    `json:"agent"`
	Item    model.Ref     `json:"item"`
	Kind    model.Kind    `json:"kind"`
	Outcome model.Outcome `json:"outcome"`
}

var ages = regexp.MustCompile(`\b(\d+[smhd])+\b`)

// news prints a line about a topic unless only its ages have changed.
func (l *bridgeLog) news(topic, text string) {
	if gist := ages.ReplaceAllString(text, ""); l.said[topic] != gist {
		l.said[topic] = gist
		l.line("%s", text)
	}
}

func (l *bridgeLog) Ticked(report *deal.TickReport) {
	if report.Release != nil {
		l.news("", report.Census.Describe(report.Release))
	}
	if report.WhyNobody != "" {
		l.news("!", "nobody is woken: "+report.WhyNobody)
	}
	for _, v := range report.Agents {
		if v.Wake || l.said[string(v.Name)] != "working" {
			l.news(string(v.Name), fmt.Sprintf("%s %s: %s", v.Name, v.Word(), v.Reason))
		}
	}
}

func (l *bridgeLog) Took(turn model.Turn) {
	l.said[string(turn.Pulse.Agent)] = "working"
	l.line("%s starts %s: %s", turn.Pulse.Agent, turn.Entry, view.Verbatim(turn.Entry.Title))
}

func (l *bridgeLog) Ended(record journal.Record) {
	receipt := record.Receipt
	delete(l.said, string(record.Agent))
	l.turns = append(list.Tail(l.turns, keptTurns), endedTurn{
		record.Agent, record.Entry.Item, record.Entry.Kind, receipt.Outcome,
	})
	text := string(receipt.Outcome)
	if receipt.Detail != "" {
		text += ", " + receipt.Detail
	} else {
		l.unexplained[record.Agent] = record.Pulse
	}
	text = view.Spent(text, receipt.Spend)
	if receipt.Denied != "" {
		text += "; it was not permitted: " + receipt.Denied
	}
	if receipt.Outcome == model.TurnFailed && record.Process != 0 && !receipt.Stopped {
		text += "; see " + l.journal.Files(record.Pulse).Stderr
	}
	item := view.Verbatim(model.WithTitle(record.Entry.Item, record.Entry.Title))
	l.line("%s ends %s %s: %s", record.Agent, record.Entry.Kind, item, text)
}

func (l *bridgeLog) Recorded(events []model.Event) {
	for _, event := range events {
		item := view.Verbatim(model.WithTitle(event.Item, event.Title))
		switch {
		case event.Fruitless && event.Outcome == string(model.Finished):
			l.line("%s made no progress on %s; to see what it said, run: "+
				"gh wake log --drafts --agent %[1]s --limit 1", event.Agent, event.Item)
		case event.Type == model.EventPulseEnded && event.Detail != "" && l.unexplained[event.Agent] == event.Pulse:
			l.line("%s leaves %s: %s", event.Agent, item, event.Detail)
		case event.Delivered():
			l.line("%s has the pull request %s", item, event.Detail)
		case event.Type == model.EventSunset:
			l.line("%s has left a handoff (%s); to read it, run: gh wake handoff show %[1]s", event.Agent,
				event.Outcome)
		case event.Type == model.EventChain || event.Type == model.EventWave:
			l.line("%s", event.Transition())
		case event.Type == model.EventProof:
			l.line("the work on %s is %s", item, event.Detail)
		case event.Type == model.EventBase && event.Outcome == model.BaseRed:
			l.line("%s", event.Detail)
		case event.Type == model.EventBase:
			l.line("the base passes again, at %.12s", event.Detail)
		case event.Type == model.EventTrain:
			l.line("the train %s has %s", event.Outcome, event.Detail)
		case event.Type == model.EventCollided:
			l.line("%s is colliding, and must give way: %s", item, event.Detail)
		case event.Type == model.EventLanding && event.Outcome == landing.Merged:
			l.line("%s has landed", item)
		case event.Type == model.EventLanding && event.Outcome != "asked":
			l.line("%s does not land: %s", item, event.Detail)
		case event.Type == model.EventEscalated:
			l.line("%s is escalated from %s to %s: %s", item, event.Agent, event.Outcome, event.Detail)
		case event.Type == model.EventParked:
			l.line("%s is parked: %s", item, event.Detail)
		}
	}
}

func (l *bridgeLog) Warn(message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.warned[message]) >= warningGap {
		if len(l.warned) > 1000 {
			clear(l.warned)
		}
		l.warned[message] = time.Now()
		l.remark("warning: %s", message)
	}
}
