package worldfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
)

var LoginPattern = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*(\[bot\])?$`)

const BotSuffix = "[bot]"

func AccountKey(login string) string {
	return strings.TrimSuffix(strings.ToLower(login), BotSuffix)
}

var RoleNames = []string{"none", "read", "triage", "write", "maintain", "admin"}

// Version is the x of Enterprise Server 3.x, and zero for GitHub's cloud, which has everything.
type Version int

func ParseVersion(text string) (Version, error) {
	if text == "" {
		return 0, nil
	}
	digits, ok := strings.CutPrefix(text, "3.")
	minor, err := strconv.Atoi(digits)
	if !ok || err != nil || minor < 14 {
		return 0, fmt.Errorf("enterprise is %q; use a version of Enterprise Server from 3.14 on, such as 3.19", text)
	}
	return Version(minor), nil
}

func (v Version) Before(other Version) bool { return v != 0 && v < other }

const (
	RuleCreation    = "creation"
	RuleUpdate      = "update"
	RuleDeletion    = "deletion"
	RuleNoForce     = "non_fast_forward"
	RulePullRequest = "pull_request"
	RuleChecks      = "required_status_checks"
	RuleQueue       = "merge_queue"
	RuleLinear      = "required_linear_history"
	RuleBranchName  = "branch_name_pattern"
	RuleAuthor      = "commit_author_email_pattern"
	RuleCommitter   = "committer_email_pattern"
	RuleMessage     = "commit_message_pattern"
)

// The states of a check run.
var (
	UnfinishedCheckStates = []string{"QUEUED", "IN_PROGRESS", "PENDING", "WAITING"}
	PassingCheckStates    = []string{"SUCCESS", "NEUTRAL", "SKIPPED"}
	CheckConclusions      = append([]string{"FAILURE", "CANCELLED", "TIMED_OUT", "ACTION_REQUIRED"},
		PassingCheckStates...)
)

var RuleViolations = map[string]string{
	RuleCreation:    "Cannot create ref due to creations being restricted.",
	RuleUpdate:      "Cannot update this protected ref.",
	RuleDeletion:    "Cannot delete this branch",
	RuleNoForce:     "Cannot force-push to this branch",
	RulePullRequest: "Changes must be made through a pull request.",
	RuleChecks:      "Required status checks are expected.",
	RuleQueue:       "Changes must be made through the merge queue",
	RuleLinear:      "This branch must not contain merge commits.",
	RuleBranchName:  "Branch name must match a given pattern.",
	RuleAuthor:      "Commit author email address must match a given pattern.",
	RuleCommitter:   "Committer email address must match a given pattern.",
	RuleMessage:     "Commit message must match a given pattern.",
}

// The methods of merging, as REST names them.
const (
	ByMerge  = "merge"
	BySquash = "squash"
	ByRebase = "rebase"
)

var MergeMethods = []string{ByMerge, BySquash, ByRebase}

// MethodsOrAll reads a list of merge methods, of which an empty one means all.
func MethodsOrAll(methods []string) []string {
	if len(methods) == 0 {
		return MergeMethods
	}
	return methods
}

// withImpliedRules adds the rules that its other keys belong to, and leaves the checks in RequiredChecks.
func (set Ruleset) withImpliedRules() Ruleset {
	set.RequiredChecks, set.Checks = slices.Concat(set.RequiredChecks, set.Checks), nil
	set.Rules = slices.Clone(set.Rules)
	if len(set.RequiredChecks) > 0 || set.UpToDate {
		lists.Include(&set.Rules, RuleChecks)
	}
	if set.Approvals > 0 || len(set.MergeMethods) > 0 {
		lists.Include(&set.Rules, RulePullRequest)
	}
	return set
}

func (set Ruleset) Has(rule string) bool { return slices.Contains(set.Rules, rule) }

func (set Ruleset) Covers(branch string) bool {
	return len(set.Branches) == 0 || slices.ContainsFunc(set.Branches, func(pattern string) bool {
		matched, _ := path.Match(pattern, branch)
		return matched || pattern == "~ALL" || pattern == "~DEFAULT_BRANCH" && branch == gitrepo.DefaultBranch
	})
}

func (p Pattern) regexp() (*regexp.Regexp, error) {
	text := regexp.QuoteMeta(p.Text)
	forms := map[string]string{"starts_with": "^" + text, "ends_with": text + "$", "contains": text, "regex": p.Text}
	if form, known := forms[p.Operator]; known {
		return regexp.Compile(form)
	}
	return nil, errors.New("its operator must be starts_with, ends_with, contains or regex")
}

func (p Pattern) Admits(text string) bool {
	compiled, err := p.regexp()
	return err == nil && compiled.MatchString(text) != p.Negate
}

// ID stays the same for as long as the name of the workflow's file does.
func (w *Workflow) ID() uint32 { return crc32.ChecksumIEEE([]byte(w.File)) }
