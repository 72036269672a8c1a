package workflow

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const (
	maxNamed = 3
	// Following calls stops after so many jobs, as a few files can call each other in a great many ways.
	maxCalledJobs = 2000
)

// Exposure is a workflow that would run an agent's branch with a secret or a token that can write.
type Exposure struct {
	File  string
	Event string
	// With names what the branch would get, such as "the secret NPM_TOKEN".
	With []string
	// ByDefault means that it is only the token of a job without permissions.
	ByDefault bool
	// Problem says why the workflow could not be read, and so is not known to be safe.
	Problem string
}

func (e Exposure) String() string {
	if e.Problem != "" {
		return fmt.Sprintf("%s cannot be checked for secrets (%s)", e.File, e.Problem)
	}
	return fmt.Sprintf("%s would run an agent's branch, on %s, with %s", e.File, e.Event, firstFew(e.With, ", "))
}

func firstFew(all []string, separator string) string {
	if len(all) > maxNamed {
		return fmt.Sprintf("%s%sand %d more", strings.Join(all[:maxNamed], separator), separator, len(all)-maxNamed)
	}
	return strings.Join(all, separator)
}

// Exposures are those of one repository.
type Exposures []Exposure

// String names the first few.
func (all Exposures) String() string {
	return prose.OneLine(firstFew(list.Map(all, Exposure.String), "; "))
}

// ByDefault reports whether the only exposure is a token that can write because no job says otherwise.
func (all Exposures) ByDefault() bool {
	return len(all) > 0 && !slices.ContainsFunc(all, func(e Exposure) bool { return !e.ByDefault })
}

// Cure names the step that ends the wait, and the narrower one if there is any.
func (all Exposures) Cure() string {
	if all.ByDefault() {
		return "give that workflow permissions: {contents: read}, or " + model.CISecretsCure
	}
	return model.CISecretsCure
}

// ExposuresOf lists the workflows that would run an agent's branch with more than it has itself.
// An empty branch is that of some issue, and an empty base is the default branch.
//
// Those that only lack permissions are listed only if there is no other,
// so that tokens which can and cannot read the default come to say the same.
func ExposuresOf(w model.Workflows, branch, base string) (all Exposures) {
	p := proposal{w, cmp.Or(branch, model.BranchOf(model.Ref{Number: 1})), cmp.Or(base, w.DefaultBranch)}
	for _, workflow := range w.Files {
		if exposure, found := p.exposure(workflow); found {
			all = append(all, exposure)
		}
	}
	if all.ByDefault() {
		return all
	}
	return slices.DeleteFunc(all, func(e Exposure) bool { return e.ByDefault })
}

var defaultTokens = map[model.DefaultToken]string{
	model.TokenWrites:  "the repository's default token, which can write",
	model.TokenUnknown: "the repository's default token, whose permissions only an admin can see",
}

// workflowRun gathers what the jobs of one run would give the branch.
type workflowRun struct {
	proposal
	event       string
	with        []string
	usesDefault bool
	jobs        int
}

// caller is what a reusable workflow is given.
type caller struct {
	secrets     []string
	inherits    bool
	permissions *model.Permissions
}

func (r *workflowRun) add(format string, args ...any) {
	if what := fmt.Sprintf(format, args...); !slices.Contains(r.with, what) {
		r.with = append(r.with, what)
	}
}

func (r *workflowRun) follow(workflow model.Workflow, from caller) {
	skipped := skippedJobs(workflow.Jobs, r.context(r.event))
	for _, job := range workflow.Jobs {
		if r.jobs++; r.jobs > maxCalledJobs {
			r.add("more jobs than can be checked")
			return
		}
		has := caller{secrets: from.secrets, inherits: from.inherits && job.InheritsSecrets}
		has.permissions = cmp.Or(job.Permissions, from.permissions)
		if from.inherits || job.Environment != "" {
			has.secrets = slices.Concat(from.secrets, job.Secrets)
		}
		switch called, local := r.called(job); {
		case skipped[job.ID]:
		case local:
			r.follow(called, has)
		case job.Calls != "":
			if r.give(job, has); has.inherits {
				r.add("every secret (secrets: inherit)")
			}
		case slices.ContainsFunc(job.Steps, func(s model.Step) bool { return mayRunBranch(s, r.event) }):
			r.give(job, has)
		}
	}
}

// called finds a reusable workflow of this repository. Any other may do anything with what it is given.
func (r *workflowRun) called(job model.WorkflowJob) (model.Workflow, bool) {
	return list.Find(r.Files, func(w model.Workflow) bool {
		return strings.HasPrefix(job.Calls, "./") && path.Clean(job.Calls) == w.File
	})
}

func (r *workflowRun) give(job model.WorkflowJob, has caller) {
	var where string
	if job.Environment != "" {
		where = " (environment " + job.Environment + ")"
	}
	for _, name := range has.secrets {
		if name == model.EverySecret {
			r.add("every secret%s", where)
		} else {
			r.add("the secret %s%s", name, where)
		}
	}
	if has.permissions == nil {
		r.usesDefault = true
	} else if len(has.permissions.Writes) > 0 {
		r.add("a token that can write (%s)", strings.Join(has.permissions.Writes, ", "))
	}
}

func (p proposal) exposure(workflow model.Workflow) (exposure Exposure, found bool) {
	if workflow.Problem != "" {
		return Exposure{File: workflow.File, Problem: workflow.Problem}, true
	}
	for _, trigger := range workflow.Triggers {
		if !p.starts(trigger) {
			continue
		}
		r := &workflowRun{proposal: p, event: trigger.Event}
		r.follow(workflow, caller{inherits: true})
		switch {
		case len(r.with) > 0:
			return Exposure{File: workflow.File, Event: r.event, With: r.with}, true
		case r.usesDefault && p.DefaultToken != model.TokenReads && !found:
			token := []string{defaultTokens[p.DefaultToken]}
			exposure, found = Exposure{File: workflow.File, Event: r.event, With: token, ByDefault: true}, true
		}
	}
	return exposure, found
}
