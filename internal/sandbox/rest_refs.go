package sandbox

import (
	"encoding/base64"
	"strings"
)

func refNodeID(ref string) string { return "REF_" + base64.RawURLEncoding.EncodeToString([]byte(ref)) }

func (c *restCall) refJSON(ref string) fields {
	sha := c.repo.refs[ref]
	if sha == "" {
		return nil
	}
	return fields{
		"ref": ref, "node_id": refNodeID(ref), "url": c.apiURL(c.repo, "/git/%s", ref),
		"object": fields{"type": "commit", "sha": sha, "url": c.apiURL(c.repo, "/git/commits/%s", sha)},
	}
}

func (c *restCall) askedRef() string { return "refs/" + c.params["ref"] }

func getRef(c *restCall) any { return c.refJSON(c.askedRef()) }

func (c *restCall) matchingRefs() []string {
	return filter(sortedKeys(c.repo.refs), func(ref string) bool { return strings.HasPrefix(ref, c.askedRef()) })
}

// getRefs gives the one exact match, or else all that start with the name.
func getRefs(c *restCall) any {
	if matches := c.matchingRefs(); len(matches) > 0 && matches[0] != c.askedRef() {
		return listed(c, matches, c.refJSON)
	}
	return getRef(c)
}

func (c *restCall) changeRef(update refUpdate) error {
	if !hasAnyPrefix(update.ref, branchPrefix, tagRef("")) || !validRefName(update.ref) {
		return unprocessable("%s is not a valid ref name.", update.ref)
	}
	if rule := c.repo.brokenRule(c.actor, update); rule != "" {
		return unprocessable("Repository rule violations found\n\n%s", ruleViolations[rule])
	}
	return c.moveRef(c.repo, update)
}

func createRef(c *restCall, asked struct{ Ref, SHA string }) any {
	if target := c.repo.commit(asked.SHA); target == nil || target.sha != asked.SHA {
		return unprocessable("Object does not exist")
	}
	if c.repo.refs[asked.Ref] != "" {
		return unprocessable("Reference already exists")
	}
	return errorOr(c.changeRef(refUpdate{asked.Ref, zeroSHA, asked.SHA}), created(c.refJSON(asked.Ref)))
}

func deleteRef(c *restCall) any {
	ref := c.askedRef()
	if c.repo.refs[ref] == "" {
		return unprocessable("Reference does not exist")
	}
	if ref == branchRef(defaultBranch) {
		return unprocessable("Cannot delete the default branch")
	}
	return errorOr(c.changeRef(refUpdate{ref, c.repo.refs[ref], zeroSHA}), noContent())
}
