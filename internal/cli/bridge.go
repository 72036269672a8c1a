package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/dispatch"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"github.com/spf13/cobra"
)

const (
	minPoll = 50 * time.Millisecond
	// A warning that still holds is repeated this often.
	warningGap = 30 * time.Minute
)

type bridgeOptions struct {
	once    bool
	poll    time.Duration
	targets []string
}

func (a *app) bridgeCommand() *cobra.Command {
	var opts bridgeOptions
	cmd := &cobra.Command{
		Use:   "bridge",
		Short: "Run this machine's agents whenever they have work",
		Long: `Polls the state branch, takes its agents' pulses and runs their turns. It also ticks, so it needs
no workflow. Ctrl-C ends the running turns and records them.`,
		Example: `  gh wake bridge
  gh wake bridge --once`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.bridge(cmd.Context(), opts) },
	}
	cmd.Flags().BoolVar(&opts.once, "once", false, "tick, run at most one turn for each agent, and exit")
	cmd.Flags().DurationVar(&opts.poll, "poll", bridge.DefaultPoll, "how often to look at the state branch")
	targetFlag(cmd, &opts.targets)
	return a.withFormats(cmd)
}

func (a *app) bridge(ctx context.Context, opts bridgeOptions) error {
	if opts.poll < minPoll {
		return wake.Misused.Errorf("--poll is %s; use at least %s", opts.poll, minPoll)
	}
	if a.format.wanted() && !opts.once {
		return wake.Misused.Errorf("a bridge has a result to format only with --once; for its events, run: gh wake log --json")
	}
	targets, err := parseTargets(opts.targets)
	if err != nil {
		return err
	}
	e, err := a.engine()
	if err != nil {
		return err
	}
	log := &bridgeLog{screen: a.screen, journal: dispatch.JournalOf(e), said: map[string]string{}, warned: map[string]time.Time{}, Turns: []endedTurn{}}
	if a.format.wanted() {
		log.screen.Out = a.screen.Err
	}
	err = bridge.Run(ctx, bridge.Options{Engine: e, Observer: log, Targets: targets, Poll: opts.poll, Once: opts.once})
	if errors.Is(err, bridge.ErrRunning) && opts.once {
		a.screen.Remark("Nothing to do: %v.", err)
		err = nil
	}
	if !opts.once {
		return err
	}
	return errors.Join(err, a.print(log, func() error { return nil }))
}

// bridgeLog prints a line whenever there is something new to say.
type bridgeLog struct {
	Turns []endedTurn `json:"turns"`

	screen  view.Screen
	journal dispatch.Journal
	said    map[string]string
	warned  map[string]time.Time
}

type endedTurn struct {
	Agent   wake.Name    `json:"agent"`
	Item    wake.Ref     `json:"item"`
	Kind    wake.Kind    `json:"kind"`
	Outcome wake.Outcome `json:"outcome"`
}

var ages = regexp.MustCompile(`\b(\d+[smhd])+\b`)

func (l *bridgeLog) line(format string, args ...any) {
	l.screen.Line("%s %s", time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}

// news prints a line about a topic unless only its ages have changed.
func (l *bridgeLog) news(topic, text string) {
	if gist := ages.ReplaceAllString(text, ""); l.said[topic] != gist {
		l.said[topic] = gist
		l.line("%s", text)
	}
}

func (l *bridgeLog) Ticked(report *wake.TickReport) {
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

func (l *bridgeLog) Took(turn wake.Turn) {
	l.said[string(turn.Pulse.Agent)] = "working"
	l.line("%s starts %s: %s", turn.Pulse.Agent, turn.Entry, turn.Entry.Title)
}

func (l *bridgeLog) Ended(record dispatch.Record) {
	receipt := record.Receipt
	delete(l.said, string(record.Agent))
	l.Turns = append(l.Turns[max(0, len(l.Turns)-1000):], endedTurn{record.Agent, record.Entry.Item, record.Entry.Kind, receipt.Outcome})
	text := fmt.Sprintf("%s ends %s: %s", record.Agent, record.Entry, receipt.Outcome)
	if receipt.Detail != "" {
		text += ", " + receipt.Detail
	}
	if receipt.Outcome == wake.TurnFailed && receipt.Ran && !receipt.Stopped {
		text += "; see " + l.journal.Files(record.Pulse).Stderr
	}
	l.line("%s", text)
}

func (l *bridgeLog) Recorded(events []wake.Event) {
	for _, event := range events {
		switch {
		case event.Fruitless && event.Outcome == string(wake.Finished):
			l.line("%s made no progress on %s; to see what it said, run: gh wake log --drafts --agent %[1]s --limit 1", event.Agent, event.Item)
		case event.Type == wake.EventClaimEnded && event.Outcome == "delivered":
			l.line("%s has the pull request %s", event.Item, event.Detail)
		case event.Type == wake.EventParked:
			l.line("%s is parked: %s", event.Item, event.Detail)
		}
	}
}

func (l *bridgeLog) Warn(message string) {
	if time.Since(l.warned[message]) >= warningGap {
		if len(l.warned) > 1000 {
			clear(l.warned)
		}
		l.warned[message] = time.Now()
		l.screen.Remark("%s warning: %s", time.Now().Format(time.TimeOnly), message)
	}
}
