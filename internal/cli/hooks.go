package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/bridge/service"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/hooks"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/fault"
	"github.com/spf13/cobra"
)

// hooksState is what the hooks commands say of one harness.
type hooksState struct {
	Harness   config.Adapter `json:"harness"`
	File      string         `json:"file"`
	Installed bool           `json:"installed"`
	Changed   bool           `json:"changed"`

	message string
}

var hooksCommand = command{
	Group: verbs.SetUp, NoRepo: true,
	Use:   "hooks",
	Short: "Let open Claude Code and Codex sessions check in and be woken",
	Long: `The hooks go into your own settings of the harness, beside what is there. They act only in a session
that belongs to an agent which has joined with --session.`,
	Example: `  gh wake hooks install
  gh wake hooks uninstall codex`,
	Below: []command{
		onHooks("install", "Add the hooks to each harness that is installed, or to the one named", installHooks),
		onHooks("uninstall", "Take the hooks out again", uninstallHooks),
		onHooks("status", "Say whether the hooks are there", showHooks),
	},
}

type hooksAction func(hooks.Settings, *hooksState) error

func onHooks(name, short string, act hooksAction) command {
	return command{
		Run: hooksOptions{act: act, onlyPresent: name == "install"}, Use: name + " [claude|codex]", Short: short,
		Adjust: func(_ *app, cmd *cobra.Command) { cmd.ValidArgs = []string{"claude", "codex"} },
	}
}

type hooksOptions struct {
	Named       []string `arg:"[HARNESS]"`
	act         hooksAction
	onlyPresent bool
}

func (opts hooksOptions) run(a *app) error {
	var lines []string
	args := opts.Named
	states, errs := []hooksState{}, []error(nil)
	for _, kind := range config.SessionAdapters() {
		settings, err := hooks.Of(kind)
		if len(args) > 0 && !strings.EqualFold(args[0], string(kind)) ||
			len(args) == 0 && opts.onlyPresent && !isPresent(settings) {
			continue
		}
		state := hooksState{Harness: kind, File: settings.Path}
		if err == nil {
			err = opts.act(settings, &state)
		}
		errs = append(errs, err)
		if err == nil {
			states, lines = append(states, state), append(lines, fmt.Sprintf("%s: %s", kind, state.message))
		}
	}
	if len(errs) == 0 && len(args) > 0 {
		return fault.Misused.Errorf("%q has no hooks of ours; use claude or codex", args[0])
	} else if len(errs) == 0 {
		return fault.Misused.Errorf("neither claude nor codex is installed; install one, or name it: " +
			"gh wake hooks install claude")
	}
	return errors.Join(append(errs, a.PrintLines(states, lines...))...)
}

func isPresent(settings hooks.Settings) bool {
	_, noProgram := exec.LookPath(string(settings.Adapter))
	_, noFolder := os.Stat(filepath.Dir(settings.Path))
	return noProgram == nil || noFolder == nil
}

func installHooks(settings hooks.Settings, state *hooksState) error {
	program, err := service.LastingProgram()
	if err != nil {
		return err
	}
	state.Installed, state.message = true, "the hooks are already in "+settings.Path
	if state.Changed, err = settings.Install(program); state.Changed {
		state.message = "added the hooks to " + settings.Path + "; they work in sessions that you open from now on"
	}
	if settings.Adapter == config.AdapterCodex {
		state.message += ". Codex skips them until you trust them: type /hooks in it"
	}
	return err
}

func uninstallHooks(settings hooks.Settings, state *hooksState) (err error) {
	state.message = settings.Path + " has no hooks of ours"
	if state.Changed, err = settings.Uninstall(); state.Changed {
		state.message = "took the hooks out of " + settings.Path
	}
	return err
}

func showHooks(settings hooks.Settings, state *hooksState) error {
	program, err := settings.Program()
	switch _, missing := os.Stat(program); {
	case program == "":
		state.message = "not installed; run: gh wake hooks install " + string(settings.Adapter)
	case missing != nil:
		state.message = "the hooks run " + program + ", which is gone; run: gh wake hooks install"
	default:
		state.Installed, state.message = true, "installed in "+settings.Path
	}
	return err
}
