package sandbox

import "fmt"

// listRules lists the rules of a branch, whoever may bypass them. A ruleset's
// id is its place in the world, from 1.
func listRules(c *restCall) any {
	var rules []fields
	for index, set := range c.repo.rulesets {
		for _, rule := range set.Rules {
			if set.covers(c.params["branch"]) {
				rules = append(rules, fields{
					"type": rule, "ruleset_source_type": "Repository", "ruleset_source": c.repo.fullName,
					"ruleset_id": index + 1,
				})
			}
		}
	}
	return listed(c, rules, itself)
}

func getRuleset(c *restCall) any {
	id := c.id("id")
	if id < 1 || id > int64(len(c.repo.rulesets)) {
		return errNotFound
	}
	bypass := "never"
	if c.repo.rulesets[id-1].bypassedBy(c.actor) {
		bypass = "always"
	}
	return fields{
		"id": id, "name": fmt.Sprint("Ruleset ", id), "target": "branch", "source_type": "Repository",
		"source": c.repo.fullName, "enforcement": "active", "current_user_can_bypass": bypass,
	}
}
