package ghsource

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Rule is a rule of a ruleset.
type Rule struct {
	Type     string // as GitHub names it, such as pull_request
	Ruleset  string
	Bypassed bool    // by this token
	Pattern  Pattern // of a rule about names, addresses or messages
}

// Pattern is what a rule wants of a text.
type Pattern struct {
	Operator string
	Text     string `json:"pattern"`
	Negate   bool
}

// Refuses reports whether a text does not meet it. GitHub's regular expressions are Go's.
func (p Pattern) Refuses(text string) bool {
	var matches bool
	switch p.Operator {
	case "starts_with":
		matches = strings.HasPrefix(text, p.Text)
	case "ends_with":
		matches = strings.HasSuffix(text, p.Text)
	case "contains":
		matches = strings.Contains(text, p.Text)
	default:
		matches, _ = regexp.MatchString(p.Text, text)
	}
	return matches == p.Negate
}

type listedRule struct {
	Type       string
	RulesetID  int64 `json:"ruleset_id"`
	Parameters struct {
		Pattern
		Checks    []struct{ Context string } `json:"required_status_checks"`
		Approvals int                        `json:"required_approving_review_count"`
		UpToDate  bool                       `json:"strict_required_status_checks_policy"`
		Methods   []model.MergeMethod        `json:"allowed_merge_methods"`
	}
}

// listRules lists what rulesets say of a branch, which need not exist yet.
func (c *Client) listRules(ctx context.Context, repo model.Repo, branch string) (listed []listedRule, err error) {
	err = eachPage(ctx, c.at(repo, "/rules/branches/%s", url.PathEscape(branch)), func(page []listedRule, _ bool) bool {
		listed = append(listed, page...)
		return true
	})
	if hasStatus(err, http.StatusForbidden) && says(err, "Upgrade to") {
		return nil, nil // the plan has no rulesets
	}
	return listed, unless(err, http.StatusNotFound) // nor has the server
}

// protection is what every reader may see of a branch's classic protection, which the rules leave out.
type protection struct {
	Enabled bool
	Checks  struct{ Contexts []string } `json:"required_status_checks"`
}

func (c *Client) protectionOf(ctx context.Context, repo model.Repo, branch string) (protection, error) {
	var found struct{ Protection protection }
	_, err := c.at(repo, "/branches/%s", url.PathEscape(branch)).get(ctx, &found)
	return found.Protection, unless(err, http.StatusNotFound)
}

// Protected reports whether a classic protection rule covers a branch that exists. Only an admin may read what it says.
func (c *Client) Protected(ctx context.Context, branch string) (bool, error) {
	classic, err := c.protectionOf(ctx, c.Site.Repo, branch)
	return classic.Enabled, wrap(err, "reading the protection of %s", branch)
}

// Rules seldom change, and each read of pull requests needs them.
const requirementMaxAge = 5 * time.Minute

type repoBranch struct {
	repo model.Repo
	name string
}

type requirement struct {
	checks    []string
	approvals int
	until     time.Time
}

// requirementOf reads the checks and approvals that a merge into a branch needs, as far as the token may know.
func (c *Client) requirementOf(ctx context.Context, repo model.Repo, branch string) (requirement, error) {
	key := repoBranch{repo, branch}
	if known := c.required.get(key); c.Now().Before(known.until) {
		return known, nil
	}
	rules, rulesErr := c.listRules(ctx, repo, branch)
	classic, err := c.protectionOf(ctx, repo, branch)
	if err := cmp.Or(unless(rulesErr, http.StatusForbidden), unless(err, http.StatusForbidden)); err != nil {
		return requirement{}, wrap(err, "reading the rules of %s", branch)
	}
	checks, approvals := classic.Checks.Contexts, 0
	for _, rule := range rules {
		approvals = max(approvals, rule.Parameters.Approvals)
		for _, check := range rule.Parameters.Checks {
			checks = append(checks, check.Context)
		}
	}
	checks = list.SortedSet(list.Map(checks, markdown.VisibleLine))
	found := requirement{checks, approvals, c.Now().Add(requirementMaxAge)}
	c.required.set(key, found)
	return found, nil
}

// Rules lists the rules of a branch, which need not exist yet.
func (c *Client) Rules(ctx context.Context, branch string) ([]Rule, error) {
	listed, err := c.listRules(ctx, c.Site.Repo, branch)
	if err != nil {
		return nil, wrap(err, "reading the rules of %s", branch)
	}
	rules := make([]Rule, len(listed))
	for i, rule := range listed {
		var set struct {
			Name   string
			Bypass string `json:"current_user_can_bypass"`
		}
		if _, err := c.at(c.Site.Repo, "/rulesets/%d", rule.RulesetID).get(ctx, &set); err != nil {
			return nil, wrap(err, "reading a ruleset of %s", branch)
		}
		rules[i] = Rule{
			rule.Type, prose.OneLine(set.Name), set.Bypass == "always" || set.Bypass == "exempt",
			rule.Parameters.Pattern,
		}
	}
	return rules, nil
}
