package workflow

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
)

// The events whose runs are on the default or base branch, and see the agent's only if they fetch it.
const (
	eventTarget = "pull_request_target"
	eventRun    = "workflow_run"
)

// proposal is an agent's branch, and the one that its pull request goes to.
type proposal struct {
	model.Workflows
	branch, base string
}

// starts reports whether pushing the branch, or opening or reviewing its pull request, fires a trigger.
func (p proposal) starts(trigger model.Trigger) bool {
	switch trigger.Event {
	case "push":
		onlyTags := trigger.Tags && len(trigger.Branches)+len(trigger.IgnoredBranches) == 0
		return !onlyTags && admits(trigger, p.branch)
	case "create", "pull_request_review", "pull_request_review_comment":
		return true
	case "pull_request", eventTarget:
		return admits(trigger, p.base)
	case eventRun:
		return admits(trigger, p.branch) &&
			(len(trigger.Workflows) == 0 || slices.ContainsFunc(trigger.Workflows, p.startsNamed))
	}
	return false
}

// startsNamed is true of a name that no file has, as that may be a pattern. It follows only one
// workflow_run, and takes any further one as started, so that the search stays short.
func (p proposal) startsNamed(name string) bool {
	found := false
	for _, workflow := range p.Files {
		if !strings.EqualFold(workflow.Name, name) {
			continue
		}
		found = true
		if slices.ContainsFunc(workflow.Triggers, func(t model.Trigger) bool {
			return t.Event == eventRun || p.starts(t)
		}) {
			return true
		}
	}
	return !found
}

// admits applies the filters in order, where the last that matches decides. One that cannot be read admits.
func admits(t model.Trigger, branch string) bool {
	admitted := len(t.Branches) == 0
	for _, filter := range t.Branches {
		pattern, negated := strings.CutPrefix(filter, "!")
		if matched, valid := matchesFilter(pattern, branch); !valid {
			return true
		} else if matched {
			admitted = !negated
		}
	}
	for _, filter := range t.IgnoredBranches {
		if strings.HasPrefix(filter, "!") {
			return true
		} else if matched, _ := matchesFilter(filter, branch); matched {
			admitted = false
		}
	}
	return admitted
}

var filterPart = regexp.MustCompile(`(?s)\*\*/?|\[[^\]]+\]|\\.|.`)

// matchesFilter knows GitHub's patterns, in which ? and + repeat the character before them.
func matchesFilter(pattern, branch string) (matched, valid bool) {
	if !strings.ContainsAny(pattern, `*?+[\`) {
		return pattern == branch, true
	}
	wildcards := map[string]string{"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "?", "+": "+"}
	compiled, err := regexp.Compile("^" + filterPart.ReplaceAllStringFunc(pattern, func(part string) string {
		if len(part) > 2 && part[0] == '[' {
			return part
		}
		return cmp.Or(wildcards[part], regexp.QuoteMeta(strings.TrimPrefix(part, `\`)))
	}) + "$")
	return err == nil && compiled.MatchString(branch), err == nil
}

// context is what a job's condition can be sure of, in a run of an event for this branch.
func (p proposal) context(event string) map[string]term {
	values := map[string]term{"github.event_name": textTerm(event), "github.ref_type": textTerm("branch")}
	set := func(text string, names ...string) {
		for _, name := range names {
			values["github."+name] = textTerm(text)
		}
	}
	set(p.DefaultBranch, "event.repository.default_branch")
	switch event {
	case "push", "create":
		set("refs/heads/"+p.branch, "ref")
		set(p.branch, "ref_name")
		set("", "head_ref", "base_ref")
	case eventRun:
		set(p.branch, "event.workflow_run.head_branch")
	default:
		set(p.branch, "event.pull_request.head.ref")
		set(p.base, "event.pull_request.base.ref")
		// What is merged is no longer only an agent's.
		values["github.event.pull_request.merged"], values["github.event.pull_request.head.repo.fork"] = termFalse,
			termFalse
	}
	if event == "pull_request" || event == eventTarget {
		set(p.branch, "head_ref")
		set(p.base, "base_ref")
	}
	if event == "pull_request" {
		set("refs/pull/1/merge", "ref")
		set("1/merge", "ref_name")
	}
	return values
}

var (
	statusCheck = regexp.MustCompile(`(?i)\b(?:always|failure|cancelled|success)\s*\(`)
	baseRef     = regexp.MustCompile(`^\$\{\{\s*github\.(?:sha|ref|base_ref|` +
		`event\.pull_request\.base\.(?:sha|ref)|event\.repository\.default_branch)\s*\}\}$`)
	fetchLine = regexp.MustCompile(`\bgit\b.*\b(?:fetch|checkout|switch|pull|clone|merge|worktree)\b|` +
		`\bgh\s+(?:pr|repo)\b.*\b(?:checkout|co|clone)\b|\b(?:tarball|zipball)\b`)
	ghLine = regexp.MustCompile("^\\s*(?:gh (?:api|pr|issue|workflow|label) [^;&|`(]*)?$")
	// These act on GitHub, and run none of the repository's code.
	clerkAction = regexp.MustCompile(
		`(?i)^(?:actions/(?:labeler|github-script|add-to-project|first-interaction|stale)|` +
			`dependabot/fetch-metadata|amannn/action-semantic-pull-request|release-drafter/release-drafter)@`)
)

// skippedJobs returns the ids of the jobs that are sure not to run: by their condition, or by one that they need.
func skippedJobs(jobs []model.WorkflowJob, values map[string]term) map[string]bool {
	skipped := map[string]bool{}
	for _, job := range jobs {
		skipped[job.ID] = neverHolds(job.If, values)
	}
	for more := true; more; {
		more = false
		for _, job := range jobs {
			needsSkipped := slices.ContainsFunc(job.Needs, func(id string) bool { return skipped[id] })
			if !skipped[job.ID] && needsSkipped && !statusCheck.MatchString(job.If) {
				skipped[job.ID], more = true, true
			}
		}
	}
	return skipped
}

// mayRunBranch reports whether a step may run the agent's code, in a run of an event.
func mayRunBranch(s model.Step, event string) bool {
	if fetchLine.MatchString(s.Run) {
		return true
	}
	if event == eventTarget || event == eventRun {
		return strings.Contains(s.Ref, "${{") && !baseRef.MatchString(s.Ref)
	}
	if s.Uses != "" {
		return !clerkAction.MatchString(s.Uses)
	}
	return slices.ContainsFunc(strings.Split(s.Run, "\n"), func(line string) bool { return !ghLine.MatchString(line) })
}

// AnyRuns reports whether an agent's push or its pull request starts a workflow.
func AnyRuns(w model.Workflows, base string) bool {
	p := proposal{w, model.BranchOf(model.Ref{Number: 1}), base}
	return slices.ContainsFunc(w.Files, func(file model.Workflow) bool {
		return path.Base(file.File) != "wake.yml" && slices.ContainsFunc(file.Triggers, func(t model.Trigger) bool {
			return (t.Event == "push" || t.Event == "pull_request") && p.starts(t)
		})
	})
}
