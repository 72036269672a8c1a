package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/bridge/service"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/hooks"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/fault"
)

var uninstallCommand = command{
	Group: verbs.SetUp, Run: uninstallOptions{}, NoRepo: true,
	Use:   "uninstall",
	Short: "Remove what gh-wake put on this machine",
	Long: `Removes the service, the harness hooks, this machine's routes, and its config, cache, journal, clones
and workspaces, for every repository. Work that is not pushed stays. It then says what is left on GitHub.`,
	Example: `  gh wake uninstall --dry-run
  gh wake uninstall --yes`,
}

type uninstallOptions struct {
	DryRun bool `flag:"dry-run" help:"say what would be removed, and change nothing"`
	Yes    bool `flag:"yes,y" help:"do not ask"`
	Force  bool `flag:"force" help:"also remove work that is not pushed, and a config that cannot be read"`
}

// removal is what uninstall did, or would do.
type removal struct {
	DryRun  bool        `json:"dryRun"`
	Removed []string    `json:"removed"`
	Kept    []turn.Kept `json:"kept"`
	Left    leftovers   `json:"left"`
}

// uninstaller takes gh-wake off this machine.
type uninstaller struct {
	*app
	uninstallOptions
	footprint  turn.Footprint
	background *service.Service
	machine    config.Machine
	sites      []*site
	unread     bool // the config could not be read, so its agents are unknown
}

func (opts uninstallOptions) run(a *app) error {
	background, dirs, err := openService()
	if err != nil {
		return err
	}
	u := &uninstaller{app: a, uninstallOptions: opts, footprint: turn.Footprint{Dirs: dirs}, background: background}
	if u.machine, err = dirs.Machine(); err != nil && !u.Force {
		return fmt.Errorf(
			"%w\nWithout it, this machine's agents cannot leave their teams; mend it, or pass --force", err)
	} else if err != nil {
		u.machine, u.unread = config.Machine{}, true
	}
	status := u.background.Status(u.Ctx, config.Machine{})
	if err := u.checkIdle(status.Runs()); err != nil && u.DryRun {
		u.Screen.Warn("%v", err)
	} else if err != nil {
		return err
	}
	// Reading the state fills a cache, which must not be the one that is being judged.
	cache, err := os.MkdirTemp("", "gh-wake-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(cache) }() // the system clears what stays
	u.findSites(cache)
	if u.DryRun {
		plan := u.plan()
		plan.Left = u.findLeftovers()
		return u.report(plan)
	}
	if agreed, err := u.confirm(); err != nil || !agreed {
		return err
	}
	result, err := u.remove()
	if err != nil && len(result.Removed) == 0 {
		return err
	}
	return errors.Join(u.report(result), err)
}

func (u *uninstaller) report(r removal) error {
	return u.Print(r, func() error { r.show(u.Screen.Line); return nil })
}

// checkIdle lets a bridge pass if it may be the service's, which is stopped later.
func (u *uninstaller) checkIdle(serviceRuns bool) error {
	switch bridges, turns := u.footprint.Activity(); {
	case len(turns) > 0:
		return fmt.Errorf("%s is in a turn on %s; wait for its end, or end it with gh wake stop %[1]s while a bridge "+
			"runs; then run this again", turns[0].Agent, turns[0].Entry.Item)
	case len(bridges) > 0 && !serviceRuns:
		return fmt.Errorf("a bridge is running for %s; end it with Ctrl-C, then run this again",
			strings.Join(bridges, ", "))
	}
	return nil
}

func (u *uninstaller) confirm() (bool, error) {
	if u.Yes {
		return true, nil
	}
	asker := u.asker(false)
	if !asker.Present() {
		return false, fault.Misused.Errorf("there is no terminal to ask on; look with --dry-run, then pass --yes")
	}
	u.plan().show(u.Screen.Remark)
	agreed, err := asker.Confirm(u.Ctx, "Remove gh-wake from this machine?")
	if err == nil && !agreed {
		u.Screen.Remark("Nothing was removed.")
	}
	return agreed, err
}

// plan looks at this machine only.
func (u *uninstaller) plan() removal {
	plan := removal{DryRun: true, Removed: []string{}}
	if u.background.Installed() {
		plan.Removed = append(plan.Removed, "the service")
	}
	for _, kind := range config.SessionAdapters() {
		if installed, err := hooks.Installed(kind); err != nil {
			u.Screen.Warn("%v", err)
		} else if installed {
			plan.Removed = append(plan.Removed, "the hooks of "+string(kind))
		}
	}
	for _, sub := range u.machine.Subscriptions {
		plan.Removed = append(plan.Removed, routeOf(sub))
	}
	u.sortFiles(&plan)
	return plan
}

// sortFiles adds the folders, and the unpushed work as kept or as lost.
func (u *uninstaller) sortFiles(r *removal) {
	ours, theirs := u.footprint.Folders()
	r.Removed, r.Kept = append(r.Removed, ours...), view.OrEmpty(theirs)
	for _, work := range u.footprint.Unpushed(u.Ctx) {
		if u.Force && slices.ContainsFunc(ours, func(dir string) bool {
			return strings.HasPrefix(work.Path, dir+string(filepath.Separator))
		}) {
			r.Removed = append(r.Removed, work.Path+", though "+work.Reason)
		} else {
			r.Kept = append(r.Kept, work)
		}
	}
}

func (u *uninstaller) remove() (removal, error) {
	result := removal{Removed: []string{}, Kept: []turn.Kept{}, Left: leftovers{}}
	if u.background.Installed() {
		// A turn may have begun while the question was open.
		if err := u.checkIdle(true); err != nil {
			return result, err
		}
		if err := u.background.Uninstall(u.Ctx); err != nil && !u.Force {
			return result, fmt.Errorf("%w\nTo remove the rest anyway, pass --force", err)
		} else if err != nil {
			u.Screen.Warn("%v", err)
		} else {
			result.Removed = append(result.Removed, "the service")
		}
	}
	if err := u.checkIdle(false); err != nil {
		return result, err
	}
	changed, hooksErr := hooks.UninstallAll()
	for _, file := range changed {
		result.Removed = append(result.Removed, "the hooks in "+file)
	}
	gone, stranded := u.leaveAll()
	result.Removed, result.Left = append(result.Removed, gone...), slices.Concat(stranded, u.findLeftovers())
	files := result
	u.sortFiles(&files)
	if u.Ctx.Err() != nil {
		return result, u.Ctx.Err()
	}
	if len(stranded) > 0 {
		files.Kept = append(files.Kept, turn.Kept{
			Path: u.footprint.Dirs.MachineIDPath(), Reason: "gh wake leave needs it to find this machine's routes",
		})
	}
	return files, errors.Join(hooksErr, u.footprint.Remove(files.Kept))
}

func (r removal) show(line func(format string, args ...any)) {
	removed, kept := "removed", "kept"
	if r.DryRun {
		removed, kept = "would remove", "would keep"
	}
	if len(r.Removed)+len(r.Kept) == 0 {
		line("gh-wake has no files on this machine.")
	}
	for _, thing := range r.Removed {
		line("%s %s", removed, thing)
	}
	for _, keep := range r.Kept {
		line("%s %s: %s", kept, keep.Path, keep.Reason)
	}
	for _, left := range r.Left {
		line("left: %s; to remove it: %s", left.What, left.Command)
	}
}
