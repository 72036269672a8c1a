package join

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/internal/harness/home"
	"example.com/gh-wake/internal/harness/hooks"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// Doubt is something that may spoil an agent's night.
type Doubt struct {
	What, Cure string
}

func (d Doubt) String() string { return d.What + "; " + d.Cure }

// Result is what [Examine] found.
type Result struct {
	Runs   string
	Doubts []Doubt
	// SignIn means that the harness is confined, and its login there is due.
	SignIn bool
}

func (r *Result) doubt(cure, format string, args ...any) {
	r.Doubts = append(r.Doubts, Doubt{fmt.Sprintf(format, args...), cure})
}

// Examine starts a subscription's harness as a turn would, but without a model call.
// An error means that no turn could start.
func Examine(ctx context.Context, dirs config.Dirs, sub config.Subscription) (result Result, err error) {
	if _, err := turn.AdapterOf(dirs, sub); err != nil || len(sub.Command) == 0 {
		return Result{Runs: "through its webhook"}, err
	}
	result.Runs = sub.Command[0]
	known, version := catalog.Of(sub), ""
	switch _, err = exec.LookPath(sub.Command[0]); {
	case err != nil || known.Name == "":
	case sub.Confined():
		version, err = result.startInside(ctx, home.Of(dirs, sub), sub)
	default:
		version, err = result.startPlainly(ctx, known, sub)
	}
	if version != "" {
		result.Runs += " " + prose.OneLine(version)
	}
	result.command(sub)
	if sub.Session {
		result.hooks(sub.Adapter)
		return result, err
	}
	result.billing(dirs, sub)
	for _, pattern := range sub.Copy {
		if found, _ := fs.Glob(os.DirFS(sub.Checkout), pattern); len(found) == 0 {
			cure := fmt.Sprintf("create it, or run: gh wake join %s --copy ''", sub.Agent)
			result.doubt(cure, "%s has no %s to copy, so no turn can start", sub.Checkout, pattern)
		}
	}
	return result, err
}

func (r *Result) startInside(
	ctx context.Context, private home.Home, sub config.Subscription,
) (version string, err error) {
	status, err := private.Check(ctx)
	r.SignIn = status.LoggedOut
	if status.Obstacle != "" {
		cause, cure, _ := strings.Cut(status.Obstacle, "; ")
		r.doubt(cure, "no turn of %s can start: %s", sub.Agent, cause)
	}
	if len(status.Omitted) > 0 {
		cure := fmt.Sprintf(
			"if its model needs that, put it in a variable, and run: gh wake join %s --billing-env NAME", sub.Agent)
		r.doubt(cure, "no secret is copied from your own settings, so %s lacks %s", sub.Agent,
			strings.Join(status.Omitted, " and "))
	}
	return status.Version, err
}

func (r *Result) startPlainly(
	ctx context.Context, known harness.Descriptor, sub config.Subscription,
) (version string, err error) {
	program, env := known.Program(sub), known.Environment(sub, os.Environ())
	version, err = harness.RunShort(ctx, list.With(program, "--version"), env)
	if err != nil || known.Login.Status == nil {
		return version, err
	}
	if _, failure := harness.RunShort(ctx, slices.Concat(program, known.Login.Status), env); failure != nil &&
		!known.HasKey(env) {
		r.doubt(known.Login.Cure, "%s starts, but it says that it is not logged in", sub.Command[0])
	}
	return version, nil
}

// billing names the variables that a turn does not get although they are set, and could with --billing-env.
func (r *Result) billing(dirs config.Dirs, sub config.Subscription) {
	withheld := catalog.Of(sub).Withheld(sub, os.Environ())
	if sub.Confined() {
		settings, _ := home.Of(dirs, sub).Settings() // the check has told of that
		settled := slices.Concat(settings.Keys, settings.Blocked, config.GitHubTokenVariables())
		withheld = slices.DeleteFunc(withheld, func(name string) bool { return slices.Contains(settled, name) })
	}
	for _, name := range withheld {
		cure := fmt.Sprintf("to pay that way, run: gh wake join %s --billing-env %s", sub.Agent, name)
		r.doubt(cure, "%s is set and would switch billing away from the harness's own login, so %s does not get it",
			name, sub.Agent)
	}
}

// command doubts a command line that works against the adapter or the permissions.
func (r *Result) command(sub config.Subscription) {
	for _, known := range catalog.Named() {
		if sub.Adapter == config.AdapterExec && filepath.Base(sub.Command[0]) == known.Command[0] {
			r.doubt(fmt.Sprintf("for that, run: gh wake join %s --adapter %s", sub.Agent, known.Name),
				"as a plain command, %s resumes no session and tells no reset time", known.Name)
		}
	}
	loose, found := list.Find(sub.Command, func(word string) bool {
		return strings.HasPrefix(word, "--dangerously-") || word == "--yolo"
	})
	if sub.Permissions == config.ProfileSettings && found {
		r.doubt("remove it, or say so with --permissions bypass", "%s overrides the permission profile", loose)
	}
	if sub.Adapter == config.AdapterClaude && sub.Permissions == config.ProfileBypass && os.Geteuid() == 0 &&
		os.Getenv("IS_SANDBOX") == "" {
		r.doubt("run the bridge as another user, or pass --permissions workspace",
			"Claude Code refuses to bypass permissions as root, so no turn will start")
	}
}

func (r *Result) hooks(kind config.Adapter) {
	settings, err := hooks.Of(kind)
	var program string
	if err == nil {
		program, err = settings.Program()
	}
	if _, missing := os.Stat(program); err != nil || missing != nil {
		r.doubt("run: gh wake hooks install "+string(kind), "%s has no working hooks, so no session can be woken", kind)
	}
}
