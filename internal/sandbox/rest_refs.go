package sandbox

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
)

type refJSON struct {
	Ref    string        `json:"ref"`
	NodeID string        `json:"node_id"`
	URL    string        `json:"url"`
	Object refTargetJSON `json:"object"`
}

type refTargetJSON struct {
	Type string `json:"type"`
	SHA  string `json:"sha"`
	URL  string `json:"url"`
}

func refNodeID(ref string) string { return "REF_" + base64.RawURLEncoding.EncodeToString([]byte(ref)) }

func (c *restCall) refJSON(ref string) refJSON {
	sha := c.repo.refs[ref]
	return refJSON{
		ref, refNodeID(ref), c.apiURL(c.repo, "/git/%s", ref),
		refTargetJSON{"commit", sha, c.apiURL(c.repo, "/git/commits/%s", sha)},
	}
}

func (c *restCall) askedRef() string { return "refs/" + c.params["ref"] }

func (c *restCall) getRef() (*reply, error) {
	if c.repo.refs[c.askedRef()] == "" {
		return nil, errNotFound
	}
	return found(c.refJSON(c.askedRef()))
}

func (c *restCall) matchingRefs() []string {
	return filter(slices.Sorted(maps.Keys(c.repo.refs)), func(ref string) bool {
		return strings.HasPrefix(ref, c.askedRef())
	})
}

// getRefs gives the one exact match, or else all that start with the name.
func (c *restCall) getRefs() (*reply, error) {
	if matches := c.matchingRefs(); len(matches) > 0 && matches[0] != c.askedRef() {
		return listed(c, matches, c.refJSON)
	}
	return c.getRef()
}

func (c *restCall) listMatchingRefs() (*reply, error) {
	return found(convert(c.matchingRefs(), c.refJSON))
}

func (c *restCall) changeRef(update refUpdate) error {
	if !hasAnyPrefix(update.ref, branchPrefix, tagRef("")) || !validRefName(update.ref) {
		return unprocessable("%s is not a valid ref name.", update.ref)
	}
	if rule := c.repo.brokenRule(c.actor, update); rule != "" {
		return unprocessable("Repository rule violations found\n\n%s", ruleViolations[rule])
	}
	return c.moveRef(c.act(), c.repo, c.repo.activityKind(update), update)
}

func (c *restCall) createRef(asked struct{ Ref, SHA string }) (*reply, error) {
	if target := c.repo.commit(asked.SHA); target == nil || target.sha != asked.SHA {
		return nil, unprocessable("Object does not exist")
	}
	if c.repo.refs[asked.Ref] != "" {
		return nil, unprocessable("Reference already exists")
	}
	if err := c.changeRef(refUpdate{asked.Ref, zeroSHA, asked.SHA}); err != nil {
		return nil, err
	}
	return created(c.refJSON(asked.Ref))
}

func (c *restCall) deleteRef() (*reply, error) {
	ref := c.askedRef()
	if c.repo.refs[ref] == "" {
		return nil, unprocessable("Reference does not exist")
	}
	if ref == branchRef(defaultBranch) {
		return nil, unprocessable("Cannot delete the default branch")
	}
	return noContent(), c.changeRef(refUpdate{ref, c.repo.refs[ref], zeroSHA})
}
