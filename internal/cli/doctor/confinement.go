package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/cli/join"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/wake/fault"
)

func (x *exam) confinement(ctx context.Context) {
	local, _ := join.Joined(x.engine) // the check of the routes tells of a file that cannot be read
	site := x.engine.Site
	plain, err := join.Prove(ctx, x.engine.Dirs, config.Subscription{Host: site.Host, Repo: site.Repo})
	if err != nil {
		x.unconfinable(err, slices.ContainsFunc(local, config.Subscription.Confined))
	} else {
		x.pass("%s refused %s", plain.Mechanism,
			cmp.Or(strings.Join(plain.Held, ", "), "nothing that could be tried here"))
		x.gaps("", plain.Open)
	}
	for _, sub := range local {
		switch {
		case sub.Confined() && sub.HasGrants() && err == nil:
			x.grants(ctx, sub, plain)
		case sub.Session:
			x.warn("to confine it, run: "+joinLine(sub.Agent)+" --session=false",
				"%s runs unconfined, in your open session", sub.Agent)
		case sub.HasWorkspaces() && !sub.Confined():
			cure := "to confine it, run: " + joinLine(sub.Agent) + " --permissions workspace"
			x.warn(cure, "%s runs unconfined (%s), so it can reach your credentials", sub.Agent, sub.Permissions)
		case !sub.HasWorkspaces():
			x.pass("%s is not started by gh-wake, and so not confined by it", sub.Agent)
		}
	}
}

// unconfinable reports a machine that cannot confine. That is only a warning while no agent needs it.
func (x *exam) unconfinable(err error, needed bool) {
	obstacle, ok := errors.AsType[confine.Unavailable](err)
	if !ok {
		obstacle = confine.Unavailable{Cause: err.Error(), Cure: "mend that, and run this again"}
	}
	if needed {
		x.broken(fault.Failed, obstacle.Cure, "no confined agent can run on this machine: %s", obstacle.Cause)
	} else {
		x.warn(obstacle.Cure, "this machine cannot confine an agent: %s", obstacle.Cause)
	}
}

func (x *exam) gaps(prefix string, gaps []confine.Gap) {
	for _, gap := range gaps {
		x.warn(gap.Cure, "%s%s", prefix, gap.What)
	}
}

// grants tells what an agent's own grants change.
func (x *exam) grants(ctx context.Context, sub config.Subscription, plain confine.Report) {
	report, err := join.Prove(ctx, x.engine.Dirs, sub)
	if err != nil {
		x.fail(fmt.Errorf("the grants of %s cannot be kept: %w", sub.Agent, err))
		return
	}
	x.pass("%s is granted: %s", sub.Agent, join.Grants(sub))
	own := slices.DeleteFunc(report.Open, func(gap confine.Gap) bool { return slices.Contains(plain.Open, gap) })
	x.gaps(string(sub.Agent)+": ", own)
	for _, doubt := range join.GrantDoubts(sub, own) {
		x.warn(doubt.Cure, "%s", doubt.What)
	}
}
