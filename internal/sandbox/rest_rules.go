package sandbox

import "fmt"

// listRules lists the rules of a branch, whoever may bypass them. A ruleset's
// id is its place in the world, from 1.
func (c *restCall) listRules() (*reply, error) {
	type ruleJSON struct {
		Type       string `json:"type"`
		SourceType string `json:"ruleset_source_type"`
		Source     string `json:"ruleset_source"`
		RulesetID  int    `json:"ruleset_id"`
	}
	var rules []ruleJSON
	for index, set := range c.repo.rulesets {
		for _, rule := range set.Rules {
			if set.covers(c.params["branch"]) {
				rules = append(rules, ruleJSON{rule, "Repository", c.repo.fullName(), index + 1})
			}
		}
	}
	return listed(c, rules, func(rule ruleJSON) ruleJSON { return rule })
}

func (c *restCall) getRuleset() (*reply, error) {
	id := c.id("id")
	if id < 1 || id > int64(len(c.repo.rulesets)) {
		return nil, errNotFound
	}
	bypass := "never"
	if c.repo.rulesets[id-1].bypassedBy(c.actor) {
		bypass = "always"
	}
	return found(struct {
		ID          int64  `json:"id"`
		Name        string `json:"name"`
		Target      string `json:"target"`
		SourceType  string `json:"source_type"`
		Source      string `json:"source"`
		Enforcement string `json:"enforcement"`
		Bypass      string `json:"current_user_can_bypass"`
	}{id, fmt.Sprint("Ruleset ", id), "branch", "Repository", c.repo.fullName(), "active", bypass})
}
