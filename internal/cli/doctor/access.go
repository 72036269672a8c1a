package doctor

import (
	"context"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

func (x *exam) token(ctx context.Context) {
	var err error
	if x.home, err = x.source.Home(ctx); err != nil {
		x.fail(err)
		return
	}
	x.pass("%s reads %s on %s", x.home.Viewer, x.home.Repo, x.engine.Site.Host)
}

func (x *exam) quota(ctx context.Context) {
	quotas, err := x.source.Quotas(ctx)
	if err != nil {
		x.noteError(Warning, err)
	} else if quotas == nil {
		x.pass("this server has no rate limits")
	}
	for _, q := range quotas {
		const left = "%d of %d %s points are left"
		if q.InReserve() {
			x.broken(fault.Failed,
				"wait "+times.Until(q.Reset)+", or give gh-wake a token of another account",
				left+", which gh-wake leaves to your other tools", q.Remaining, q.Limit, q.API)
		} else {
			x.pass(left, q.Remaining, q.Limit, q.API)
		}
	}
}

func (x *exam) scopes(ctx context.Context) {
	access, err := x.source.Access(ctx)
	if err != nil {
		x.fail(err)
		return
	}
	x.access = &access
	x.judgeScopes(access.Scopes, access.ProjectScopes)
}

func (x *exam) judgeScopes(scopes, projectScopes []string) {
	switch {
	case scopes == nil:
		x.pass("this kind of token lists none, so the reads tell what it may do")
	case !slices.Contains(scopes, "repo") && (x.home.Private || !slices.Contains(scopes, "public_repo")):
		x.broken(fault.Denied, "gh auth refresh -s repo",
			"the token lacks the scope repo, so it cannot write the state")
	default:
		x.pass("%s", strings.Join(scopes, ", "))
	}
	const cure = "gh auth refresh -s project, or give that scope to WAKE_PROJECT_TOKEN"
	switch {
	case x.noConfig || x.settings.Backlog.Source != model.SourceProject || projectScopes == nil ||
		slices.Contains(projectScopes, "project"):
	case slices.Contains(projectScopes, "read:project"):
		x.warn(cure, "with only read:project, a claim does not move its card")
	default:
		x.broken(fault.Denied, cure, "the token lacks the scope project, so it cannot read the board")
	}
}

func (x *exam) push(context.Context) {
	switch {
	case x.access == nil:
		x.note(Skipped, "", "the token's rights could not be read")
	case x.access.Archived:
		x.broken(fault.Denied, "unarchive it in its settings", "%s is archived, so nobody can push", x.home.Repo)
	case x.access.Push && x.access.PullsOff:
		x.warn("switch them on under Settings > General > Features, unless all work is in other repositories",
			"pull requests are switched off in %s, so no work on its code can be handed in", x.home.Repo)
	case x.access.Push:
		x.pass("%s may push", x.home.Viewer)
	case x.home.Viewer.IsBot():
		x.warn("see that it has the permission contents: write", "GitHub does not tell whether an App may push")
	default:
		x.broken(fault.Denied, "ask for write access, or use another account: gh auth switch",
			"%s may not push to %s", x.home.Viewer, x.settings.StateBranch)
	}
}
