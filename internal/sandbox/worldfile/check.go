package worldfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
)

var repoPattern = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*/[\w.-]*[\w-]$`)

// worldChecker collects mistakes, so that one run reports them all.
type worldChecker struct {
	problems []error
	numbers  map[string]map[int]bool // by repository; true for an issue, false for a pull request
}

func (w World) Check() error {
	c := &worldChecker{numbers: map[string]map[int]bool{}}
	_, err := ParseVersion(w.Enterprise)
	c.require(err == nil, "%v", err)
	c.login("viewer", w.Viewer)
	c.users(w.Users)
	c.files(w.Files)
	c.oneOf("actions", "defaultPermissions", w.Actions.DefaultPermissions, "read", "write")
	for i, tag := range w.Releases {
		c.require(gitrepo.ValidRefName(tag), "release %q is not a valid tag name", tag)
		c.require(slices.Index(w.Releases, tag) == i, "release %q is listed twice", tag)
	}
	for _, m := range w.Milestones {
		where := fmt.Sprintf("milestone %q", m.Title)
		c.oneOf(where, "state", strings.ToUpper(m.State), "OPEN", "CLOSED")
		_, err := ParseDueDate(m.DueOn)
		c.require(err == nil, "%s has dueOn %q; write it as 2026-01-31", where, m.DueOn)
	}
	for _, repo := range w.Repositories() {
		c.repository(repo)
	}
	for i, p := range w.Projects {
		first := slices.IndexFunc(w.Projects, func(other Project) bool { return other.Number == p.Number })
		c.require(first == i, "project %d is listed twice", p.Number)
		c.project(p, w.Repo)
	}
	for _, set := range w.Rulesets {
		c.ruleset(set.withImpliedRules())
	}
	c.mergeMethods("the world", w.MergeMethods)
	for _, workflow := range w.Workflows {
		where := fmt.Sprintf("workflow %q", workflow.File)
		_, exists := w.Files[gitrepo.WorkflowFolder+workflow.File]
		c.require(exists, "%s is not among the files; add %s%s", where, gitrepo.WorkflowFolder, workflow.File)
		c.oneOf(where, "state", workflow.State, "active", "disabled_manually", "disabled_inactivity", "disabled_fork")
	}
	return errors.Join(c.problems...)
}

func (c *worldChecker) require(ok bool, format string, args ...any) {
	if !ok {
		c.problems = append(c.problems, fmt.Errorf(format, args...))
	}
}

func (c *worldChecker) oneOf(where, key, value string, allowed ...string) {
	c.require(value == "" || slices.Contains(allowed, value), "%s has %s %q; use %s", where, key, value,
		strings.Join(allowed, ", "))
}

func (c *worldChecker) login(where string, logins ...string) {
	for _, login := range logins {
		c.require(login == "" || LoginPattern.MatchString(login),
			"%s: %q is not a login; use letters, digits and hyphens", where, login)
	}
}

func (c *worldChecker) users(users []User) {
	seen := map[string]bool{}
	for _, u := range users {
		c.require(u.Login != "", "a user has no login")
		c.login("users", u.Login)
		c.require(!seen[AccountKey(u.Login)], "user %q is listed twice", u.Login)
		seen[AccountKey(u.Login)] = true
		c.oneOf(fmt.Sprintf("user %q", u.Login), "role", u.Role, RoleNames[1:]...)
	}
}

func (c *worldChecker) files(files map[string]string) {
	for _, name := range lists.SortedKeys(files) {
		inside := fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "\x00\n\"\\") &&
			!slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
		c.require(inside, "file %q is not a path inside the repository; write it as docs/guide.md", name)
		for dir := path.Dir(name); inside && dir != "."; dir = path.Dir(dir) {
			_, clash := files[dir]
			c.require(!clash, "%q is both a file and the folder of %q; rename one", dir, name)
		}
	}
}

func (c *worldChecker) repository(repo World) {
	c.require(repoPattern.MatchString(repo.Repo), "repo %q is not owner/name", repo.Repo)
	c.require(c.numbers[strings.ToLower(repo.Repo)] == nil, "repo %q is listed twice", repo.Repo)
	numbers := map[int]bool{}
	c.numbers[strings.ToLower(repo.Repo)] = numbers
	claim := func(number int, isIssue bool) {
		_, taken := numbers[number]
		c.require(number > 0, "%s: an issue or pull request needs a number from 1 up", repo.Repo)
		c.require(!taken, "%s#%d is listed twice; issues and pull requests share one number space", repo.Repo, number)
		numbers[number] = isIssue
	}
	for _, i := range repo.Issues {
		claim(i.Number, true)
	}
	for _, p := range repo.Pulls {
		claim(p.Number, false)
	}
	for _, i := range repo.Issues {
		c.issue(fmt.Sprintf("%s#%d", repo.Repo, i.Number), i, numbers)
	}
	for _, p := range repo.Pulls {
		c.pull(fmt.Sprintf("%s#%d", repo.Repo, p.Number), p, numbers)
	}
}

func (c *worldChecker) issue(where string, i Issue, isIssue map[int]bool) {
	c.oneOf(where, "state", i.State, "OPEN", "CLOSED")
	c.oneOf(where, "stateReason", i.StateReason, "COMPLETED", "NOT_PLANNED", "DUPLICATE", "REOPENED")
	c.login(where, i.Author)
	c.login(where, i.Assignees...)
	c.require(i.Parent == 0 || isIssue[i.Parent], "%s has parent %d, which is not among the issues", where, i.Parent)
	for _, blocker := range i.BlockedBy {
		c.require(isIssue[blocker], "%s is blocked by %d, which is not among the issues", where, blocker)
	}
	for _, comment := range i.Comments {
		c.login(where, comment.Author)
	}
}

func (c *worldChecker) pull(where string, p Pull, isIssue map[int]bool) {
	c.oneOf(where, "state", p.State, "OPEN", "CLOSED", "MERGED")
	c.oneOf(where, "checks", p.Checks, "SUCCESS", "FAILURE", "PENDING", "CANCELLED")
	for _, run := range p.Runs {
		c.require(run.Workflow != "" && (run.State == "") != (len(run.Jobs) == 0),
			"%s has a run that needs a workflow, and either a state or jobs", where)
		c.oneOf(where, "a run with state", run.State, "QUEUED", "STARTUP_FAILURE", "ACTION_REQUIRED")
		for _, job := range run.Jobs {
			c.require(job.Name != "" && job.State != "", "%s has a job that needs a name and a state", where)
			c.oneOf(where, "a job with state", job.State, slices.Concat(CheckConclusions, UnfinishedCheckStates)...)
		}
	}
	c.issue(where, p.AsIssue(), isIssue)
	for _, branch := range []string{p.HeadBranch(), p.BaseBranch()} {
		c.require(gitrepo.ValidRefName(branch), "%s: %q is not a valid branch name", where, branch)
	}
	c.require(p.Fork || p.HeadBranch() != p.BaseBranch(),
		"%s has %q as both head and base; rename the head or set fork", where, p.Head)
	for _, number := range p.Closes {
		c.require(isIssue[number], "%s closes %d, which is not among the issues", where, number)
	}
	for _, request := range p.ReviewRequests {
		c.require(request.Login != "", "%s has a review request without a login", where)
		c.login(where, request.Login)
	}
	for _, review := range p.Reviews {
		c.login(where, review.Author)
		c.oneOf(where, "a review with state", review.State, "APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED")
	}
}

func (c *worldChecker) project(p Project, mainRepo string) {
	choices := map[string][]string{}
	maps.Copy(choices, p.Fields)
	for _, name := range lists.SortedKeys(p.Iterations) {
		_, clash := choices[name]
		c.require(!clash, "project %d has %q under both fields and iterations; rename one", p.Number, name)
		for _, it := range p.Iterations[name] {
			_, err := time.Parse(time.DateOnly, it.StartDate)
			c.require(err == nil && it.Duration > 0, "project %d: "+
				"iteration %q needs a startDate such as 2026-01-05 and a duration in days", p.Number, it.Title)
			choices[name] = append(slices.Clip(choices[name]), it.Title)
		}
	}
	for index, item := range p.Items {
		where := fmt.Sprintf("project %d, item %d", p.Number, index+1)
		c.require(item.Redacted || (item.Number != 0) != (item.Draft != ""),
			"%s needs one of number, draft and redacted", where)
		if item.Number != 0 && !item.Redacted {
			repo := cmp.Or(item.Repo, mainRepo)
			_, exists := c.numbers[strings.ToLower(repo)][item.Number]
			c.require(exists, "%s is %s#%d, which is not among the issues or pulls", where, repo, item.Number)
		}
		for _, name := range lists.SortedKeys(item.Fields) {
			options, declared := choices[name]
			c.require(declared, "%s sets %q; declare it under the project's fields or iterations", where, name)
			if declared {
				c.oneOf(where, name, item.Fields[name], options...)
			}
		}
	}
}

func (c *worldChecker) ruleset(set Ruleset) {
	c.require(len(set.Rules) > 0, "a ruleset has no rules")
	c.require(!set.Has(RuleChecks) || len(set.RequiredChecks) > 0 || set.UpToDate,
		"the rule %s needs requiredChecks", RuleChecks)
	c.require(set.Approvals >= 0, "a ruleset has %d approvals; use 0 or more", set.Approvals)
	c.mergeMethods("a ruleset", set.MergeMethods)
	for _, rule := range set.Rules {
		c.oneOf("a ruleset", "rule", rule, lists.SortedKeys(RuleViolations)...)
		_, err := set.Pattern.regexp()
		c.require(err == nil || !strings.HasSuffix(rule, "_pattern"), "the rule %s needs a pattern: %v", rule, err)
	}
	for _, pattern := range set.Branches {
		_, err := path.Match(pattern, "")
		c.require(err == nil, "a ruleset has the malformed pattern %q", pattern)
	}
}

func (c *worldChecker) mergeMethods(where string, methods []string) {
	for _, method := range methods {
		c.oneOf(where, "the merge method", method, MergeMethods...)
	}
}

func ParseDueDate(text string) (time.Time, error) {
	switch len(text) {
	case 0:
		return time.Time{}, nil
	case len(time.DateOnly):
		return time.Parse(time.DateOnly, text)
	}
	return time.Parse(time.RFC3339, text)
}
