package evidence

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// A service that has run out of its quota says so in its status, and no commit can mend that.
var overQuota = regexp.MustCompile(`(?i)\bquota\b|\brate[ -]?limited\b|\blimit (?:reached|exceeded)\b|` +
	`\b(?:spending|usage|rate|plan|build|deploy\w*) limit\b|\bout of (?:credits|minutes)\b|` +
	`\btoo many (?:deployments|builds)\b|\bpayments? ha(?:s|ve) failed\b`)

// BaseOf returns the branch that pull requests go to.
func BaseOf(w *world.World) string { return cmp.Or(w.Config.Base, w.Snapshot.Home.DefaultBranch) }

// Health returns a branch's newest commit and its checks.
func Health(w *world.World, repo model.Repo, branch string) (model.BranchHealth, bool) {
	return world.Ask(w, model.HealthOf{Repo: repo, Branch: branch}, w.Began.Add(-world.FeedMaxAge))
}

// OwnFailures reports whether a pull request has a failed check that its agent might mend.
func OwnFailures(w *world.World, pull model.Pull) bool {
	// Where the token may not see which have failed, they are taken at their word.
	return pull.Checks == model.ChecksFailed && (len(pull.Failing) == 0 || len(ToMend(w, pull)) > 0)
}

// ToMend returns those of a pull request's failed checks that have no excuse.
func ToMend(w *world.World, pull model.Pull) []model.Check {
	return list.Only(pull.Failing, func(check model.Check) bool { return excuseFor(w, pull, check) == "" })
}

// excuseFor says why a failed check costs no turn.
func excuseFor(w *world.World, pull model.Pull, check model.Check) string {
	if OverQuota(check.Says) {
		return "is over a quota"
	}
	for _, excuse := range w.Record(pull.Ref).Excuses {
		switch {
		case excuse.Head != pull.Commit:
		case excuse.Check.Name == check.Name && excuse.OnBase:
			return "failed on " + pull.Base + " too"
		case excuse.Check == check:
			return "fails, and its agent found nothing to change"
		}
	}
	for _, tip := range stack.StandingOf(w, pull.Ref).On {
		below, _ := w.OpenPull(tip.Pull)
		if slices.ContainsFunc(below.Failing, func(c model.Check) bool { return c.Name == check.Name }) {
			return "fails on " + tip.Pull.String() + " too, which it stands on"
		}
	}
	if other, found := excusedElsewhere(w, pull, check); found {
		return "fails as on " + other.String() + ", where an agent found nothing to change"
	}
	if FailsOnBase(w, pull, check) {
		return "fails on " + pull.Base + " too"
	} else if _, known := Health(w, pull.Ref.Repo, pull.Base); !known {
		return "fails, and it is not known whether it does on " + pull.Base + " too"
	}
	return ""
}

// excusedElsewhere finds a pull request on which a check said the very same, and a turn had no use for that.
func excusedElsewhere(w *world.World, pull model.Pull, check model.Check) (model.Ref, bool) {
	type excused map[model.Check]model.Ref
	other := world.FromPulls(w, func(all []model.Pull) excused {
		found := excused{}
		for _, pull := range all {
			for _, excuse := range w.Record(pull.Ref).Excuses {
				if !excuse.OnBase && excuse.Check.Says != "" && slices.Contains(pull.Failing, excuse.Check) {
					found[excuse.Check] = pull.Ref
				}
			}
		}
		return found
	})[check]
	return other, other.Repo == pull.Ref.Repo && other != pull.Ref
}

// FailsOnBase reports whether a check fails on a pull request's base, or did and has not run there again yet.
func FailsOnBase(w *world.World, pull model.Pull, check model.Check) bool {
	base, _ := Health(w, pull.Ref.Repo, pull.Base)
	state, red := base.StateOf(check.Name), w.State.Proofs.Red
	return !OverQuota(check.Says) &&
		(state == model.ChecksFailed || state != model.ChecksPassed && red != nil && red.Check.Name == check.Name)
}

// byChecks lets the repository's checks be the proof, where it has no verify.
func byChecks(w *world.World, pull model.Pull) (model.PullState, string) {
	if pull.Checks == model.ChecksPassed {
		return model.PullProven, "its checks passed"
	} else if why := WhyNotGreen(w, pull); why != "" {
		return model.PullUnproven, why
	}
	return model.PullUnproven, "no check has passed on it, and .github/wake.yml has no verify"
}

// WhyNotGreen is empty also for a pull request without checks.
func WhyNotGreen(w *world.World, pull model.Pull) string {
	switch pull.Checks {
	case model.ChecksNone, model.ChecksPassed, model.ChecksSkipped:
		return ""
	case model.ChecksHeld:
		return "its checks wait for a writer's approval"
	case model.ChecksMissing:
		return "a required check has not run: " + strings.Join(pull.Missing, ", ")
	case model.ChecksFailed:
		for _, check := range pull.Failing {
			return "its check " + check.Name + " " + cmp.Or(excuseFor(w, pull, check), "failed")
		}
	}
	return "its checks are " + string(pull.Checks)
}

// OverQuota reports whether a check has failed only since its service has run out of something.
func OverQuota(says string) bool { return overQuota.MatchString(says) }
