package cli

import (
	"context"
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
	"example.com/gh-wake/wake/fault"
	"github.com/spf13/cobra"
)

type uninstallOptions struct {
	dryRun, yes, force bool
}

// removal is what uninstall did, or would do.
type removal struct {
	DryRun  bool        `json:"dryRun"`
	Removed []string    `json:"removed"`
	Kept    []turn.Kept `json:"kept"`
	Left    []leftover  `json:"left"`
}

// uninstaller takes gh-wake off this machine.
type uninstaller struct {
	*app
	uninstallOptions
	footprint  turn.Footprint
	background *service.Service
	machine    config.Machine
	unread     bool // the config could not be read, so its agents are unknown
}

func (a *app) uninstallCommand() *cobra.Command {
	var opts uninstallOptions
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what gh-wake put on this machine",
		Long: `Removes the service, the harness hooks, this machine's routes, and its config, cache, journal, clones
and workspaces, for every repository. Work that is not pushed stays. It then says what is left on GitHub.`,
		Example: `  gh wake uninstall --dry-run
  gh wake uninstall --yes`,
		RunE: withService(func(ctx context.Context, dirs config.Dirs, background *service.Service) error {
			u := &uninstaller{
				app: a, uninstallOptions: opts, footprint: turn.Footprint{Dirs: dirs}, background: background,
			}
			return u.uninstall(ctx)
		}),
	}
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "say what would be removed, and change nothing")
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&opts.force, "force", false,
		"also remove work that is not pushed, and a config that cannot be read")
	return a.withFormats(cmd)
}

func (u *uninstaller) uninstall(ctx context.Context) (err error) {
	if u.machine, err = u.footprint.Dirs.Machine(); err != nil && !u.force {
		return fmt.Errorf(
			"%w\nWithout it, this machine's agents cannot leave their teams; mend it, or pass --force", err)
	} else if err != nil {
		u.machine, u.unread = config.Machine{}, true
	}
	status := u.background.Status(ctx, config.Machine{})
	if err := u.checkIdle(status.Runs()); err != nil && u.dryRun {
		u.warn(err.Error())
	} else if err != nil {
		return err
	}
	// Reading the state fills a cache, which must not be the one that is being judged.
	cache, err := os.MkdirTemp("", "gh-wake-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(cache) }() // the system clears what stays
	sites := u.sites(cache)
	if u.dryRun {
		plan := u.plan(ctx)
		plan.Left = u.leftovers(ctx, sites)
		return u.report(plan)
	}
	if agreed, err := u.confirm(ctx); err != nil || !agreed {
		return err
	}
	result, err := u.remove(ctx, sites)
	if err != nil && len(result.Removed) == 0 {
		return err
	}
	return errors.Join(u.report(result), err)
}

func (u *uninstaller) report(r removal) error {
	return u.print(r, func() error { r.show(u.screen.Line); return nil })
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

func (u *uninstaller) confirm(ctx context.Context) (bool, error) {
	if u.yes {
		return true, nil
	}
	asker := u.asker(false)
	if !asker.Present() {
		return false, fault.Misused.Errorf("there is no terminal to ask on; look with --dry-run, then pass --yes")
	}
	u.plan(ctx).show(u.screen.Remark)
	agreed, err := asker.Confirm(ctx, "Remove gh-wake from this machine?")
	if err == nil && !agreed {
		u.screen.Remark("Nothing was removed.")
	}
	return agreed, err
}

// plan looks at this machine only.
func (u *uninstaller) plan(ctx context.Context) removal {
	plan := removal{DryRun: true, Removed: []string{}}
	if u.background.Installed() {
		plan.Removed = append(plan.Removed, "the service")
	}
	for _, kind := range config.SessionAdapters() {
		if installed, err := hooks.Installed(kind); err != nil {
			u.warn(err.Error())
		} else if installed {
			plan.Removed = append(plan.Removed, "the hooks of "+string(kind))
		}
	}
	for _, sub := range u.machine.Subscriptions {
		plan.Removed = append(plan.Removed, routeOf(sub))
	}
	u.sortFiles(ctx, &plan)
	return plan
}

// sortFiles adds the folders, and the unpushed work as kept or as lost.
func (u *uninstaller) sortFiles(ctx context.Context, r *removal) {
	ours, theirs := u.footprint.Folders()
	r.Removed, r.Kept = append(r.Removed, ours...), append([]turn.Kept{}, theirs...)
	for _, work := range u.footprint.Unpushed(ctx) {
		if u.force && slices.ContainsFunc(ours, func(dir string) bool {
			return strings.HasPrefix(work.Path, dir+string(filepath.Separator))
		}) {
			r.Removed = append(r.Removed, work.Path+", though "+work.Reason)
		} else {
			r.Kept = append(r.Kept, work)
		}
	}
}

func (u *uninstaller) remove(ctx context.Context, sites []*site) (removal, error) {
	result := removal{Removed: []string{}, Kept: []turn.Kept{}, Left: []leftover{}}
	if u.background.Installed() {
		// A turn may have begun while the question was open.
		if err := u.checkIdle(true); err != nil {
			return result, err
		}
		if err := u.background.Uninstall(ctx); err != nil && !u.force {
			return result, fmt.Errorf("%w\nTo remove the rest anyway, pass --force", err)
		} else if err != nil {
			u.warn(err.Error())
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
	gone, stranded := u.leaveAll(ctx, sites)
	result.Removed, result.Left = append(result.Removed, gone...), slices.Concat(stranded, u.leftovers(ctx, sites))
	files := result
	if u.sortFiles(ctx, &files); ctx.Err() != nil {
		return result, ctx.Err()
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
