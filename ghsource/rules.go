package ghsource

import (
	"context"
	"fmt"
	"net/http"

	"example.com/gh-wake/wake/prose"
)

// Rule is a rule of a ruleset.
type Rule struct {
	Type     string // as GitHub names it, such as pull_request
	Ruleset  string
	Bypassed bool // by this token
}

// Rules lists the rules of a branch, which need not exist yet.
func (c *Client) Rules(ctx context.Context, branch string) ([]Rule, error) {
	var listed []struct {
		Type      string
		RulesetID int64 `json:"ruleset_id"`
	}
	base := "repos/" + string(c.Site.Repo)
	_, err := c.home.get(ctx, base+"/rules/branches/"+branch+"?per_page=100", &listed)
	switch {
	case hasStatus(err, http.StatusNotFound),
		hasStatus(err, http.StatusForbidden) && says(err, "Upgrade to"):
		return nil, nil // the server or the plan has no rulesets
	case err != nil:
		return nil, wrap(err, "reading the rules of %s", branch)
	}
	rules := make([]Rule, len(listed))
	for i, rule := range listed {
		var set struct {
			Name   string
			Bypass string `json:"current_user_can_bypass"`
		}
		if _, err := c.home.get(ctx, fmt.Sprintf("%s/rulesets/%d", base, rule.RulesetID), &set); err != nil {
			return nil, wrap(err, "reading a ruleset of %s", branch)
		}
		rules[i] = Rule{rule.Type, prose.OneLine(set.Name), set.Bypass == "always" || set.Bypass == "exempt"}
	}
	return rules, nil
}
