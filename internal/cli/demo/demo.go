// Package demo plays a short night shift: scripted agents clear a board in the
// sandbox, through the real engine, state branch and bridge, and one command lands their work.
package demo

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/bridge"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

//go:embed world.json
var worldJSON []byte

const maintainer = "maintainer"

var errOffScript = errors.New("the night did not go as scripted; please report this with the output above")

type demo struct {
	screen          view.Screen
	server          *sandbox.Server
	turns           []journal.Record
	total, handoffs int                  // how many turns and handoffs there have been
	opened          map[model.Ref]string // the pull requests of this scene, by their issue
	collisions      []model.Event        // of this scene
}

// Run plays the demo. The command, followed by a name, must call [Act]. It
// changes this process's environment for good.
func Run(ctx context.Context, screen view.Screen, command []string) (err error) {
	home, err := os.MkdirTemp("", "gh-wake-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	world, err := sandbox.ParseWorld(worldJSON)
	if err != nil {
		return err
	}
	screen.Terminal = true // it is for reading, also in a pipe
	d := &demo{screen: screen}
	if d.server, err = sandbox.Start(sandbox.Options{World: world}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.server.Close()) }()
	if err := d.enter(ctx, home, command); err != nil {
		return err
	}
	return d.play(ctx)
}

// enter points this process at the sandbox, tells the reader what is real, and joins the agents.
func (d *demo) enter(ctx context.Context, home string, command []string) error {
	env, err := d.server.Env(home)
	if err != nil {
		return err
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") ||
			strings.HasPrefix(name, "WAKE_") && name != confine.Variable {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	e, openErr := openEngine()
	if err = errors.Join(err, openErr); err != nil {
		return err
	}
	d.say("GitHub and the agents are stand-ins here: a local server and scripts.\n" +
		"The engine, the state branch and the bridge are the real ones.\n")
	// The agents are this program and no model, so they may also run on a machine that cannot confine them.
	profile := config.ProfileWorkspace
	if box, err := confine.Open(ctx, confine.Policy{Home: filepath.Join(home, "probe")}); err != nil {
		profile = config.ProfileBypass
		d.say("A real agent would not start on this machine (%v), but these scripts run unconfined.", err)
	} else {
		_ = box.Close() // nothing ran in it
		d.say("Each agent is confined to its workspace, and has no GitHub token.\nIt only commits; " +
			"gh-wake guards the commits, tests them and opens the pull request.")
	}
	d.say("dee was last seen two days ago, and no bridge runs it.")
	return e.Dirs.EditMachine(func(m *config.Machine) {
		m.Turns = 1 // so that the pull requests get the same numbers in every run
		for _, agent := range []model.Name{"ada", "bo", "cy"} {
			m.Put(config.Subscription{
				Host: e.Site.Host, Repo: e.Site.Repo, Agent: agent, Adapter: config.AdapterExec, Permissions: profile,
				Command: list.With(command, string(agent)),
			})
		}
	})
}

// openEngine gives each scene an engine that remembers nothing, as a new process would have.
func openEngine() (*engine.Engine, error) {
	site, siteErr := ghsource.Locate("")
	dirs, err := config.FindDirs()
	if err = cmp.Or(siteErr, err); err != nil {
		return nil, err
	}
	return engine.Open(ghsource.Options{Site: site, Token: ghsource.StaticToken(maintainer)}, dirs)
}

func (d *demo) play(ctx context.Context) error {
	for i, scene := range []struct {
		title string
		later time.Duration
		play  func(context.Context, *engine.Engine) error
	}{
		{"The bridge starts, and the maintainer goes to bed", 0, d.round},
		{"Nobody merges, so blocked work stands on the proven pull request", 0, d.round},
		{"90 minutes later, the usage limit is over", limitLasts + time.Minute, d.round},
		{"The morning: gh wake train", 8 * time.Hour, d.train},
		{"One command: gh wake land --all", 0, d.land},
	} {
		d.say("\n== %d. %s\n", i+1, scene.title)
		d.server.Advance(scene.later)
		e, err := openEngine()
		if err != nil {
			return err
		}
		if err := scene.play(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

// round is gh wake bridge --once.
func (d *demo) round(ctx context.Context, e *engine.Engine) error {
	d.turns, d.collisions, d.opened = nil, nil, map[model.Ref]string{}
	if err := bridge.Run(ctx, bridge.Options{Engine: e, Observer: d, Verbs: verbs.Serve, Once: true}); err != nil {
		return err
	}
	slices.SortFunc(d.turns, func(a, b journal.Record) int { return cmp.Compare(a.Agent, b.Agent) })
	if len(d.turns) > 0 {
		d.say("")
	}
	for _, record := range d.turns {
		draft := journal.Of(e).Draft(record)
		said, _, _ := strings.Cut(strings.TrimSpace(draft.Output+draft.Errors), "\n{") // up to an envelope
		d.say("  %-3s  %-8s  %s: %s", record.Agent, record.Receipt.Outcome, record.Entry.Item,
			strings.ReplaceAll(said, "\n", "; "))
		if pull, ok := d.opened[record.Entry.Item]; ok {
			d.say("%17sgh-wake proved it, and opened %s", "", pull)
		}
	}
	for _, event := range d.collisions {
		d.say("\n  The train tests all pull requests together. %s must give way:\n  %s", event.Item, event.Detail)
	}
	d.total += len(d.turns)
	return d.showHandoffs(ctx, e)
}

func (d *demo) showHandoffs(ctx context.Context, e *engine.Engine) error {
	result, err := e.Preview(ctx, wake.Handoffs{})
	handoffs := wake.ReportOf[[]model.Handoff](result.Plan)
	for _, h := range handoffs[min(d.handoffs, len(handoffs)):] {
		d.handoffs++
		d.say("\nWhoever goes on with the work of %s will be given this:\n", h.Agent)
		for line := range strings.Lines(handoff.RenderFor(h, d.screen.Clock)) {
			if line != "\n" {
				d.say("    %s", strings.TrimRight(line, "\n"))
			}
		}
	}
	return err
}

func (d *demo) train(ctx context.Context, e *engine.Engine) error {
	result, err := e.Preview(ctx, wake.Train{})
	if err != nil {
		return err
	}
	screen := d.screen
	screen.Err = screen.Out
	return screen.Train(wake.ReportOf[*explain.TrainReport](result.Plan))
}

func (d *demo) land(ctx context.Context, e *engine.Engine) error {
	outcome, err := verbs.Land(ctx, e, wake.Land{All: true}, func(string) {})
	if err != nil {
		return err
	}
	d.screen.Landed(outcome.Landed, outcome.Waiting, outcome.Titles)
	if len(outcome.Waiting) != 1 {
		return errOffScript
	}
	d.say("\n%d turns made %d pull requests, of which %d have landed. The weakened test waits for a person,\n"+
		"and the stranger's issue reached no agent.\n\nTo try the commands yourself: gh wake sandbox -- bash",
		d.total, len(outcome.Landed)+len(outcome.Waiting), len(outcome.Landed))
	return nil
}

func (d *demo) say(format string, args ...any) {
	_, _ = fmt.Fprintf(d.screen.Out, format+"\n", args...)
}

// Ticked and the methods below make the demo a [bridge.Observer].
func (d *demo) Ticked(report *deal.TickReport) { _ = d.screen.Tick(report) }
func (d *demo) Took(model.Turn)                {}
func (d *demo) Ended(record journal.Record)    { d.turns = append(d.turns, record) }
func (d *demo) Warn(message string)            { d.screen.Warn("%s", message) }

func (d *demo) Recorded(events []model.Event) {
	for _, event := range events {
		if event.Delivered() {
			d.opened[event.Item] = event.Detail
		} else if event.Type == model.EventCollided {
			d.collisions = append(d.collisions, event)
		}
	}
}
