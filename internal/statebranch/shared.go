package statebranch

import (
	"context"
	"encoding/json"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// The shared claims are the message of a commit without files or parents, so listing the refs reads them.
const (
	claimsRef      = Refs + "claims"
	builtClaimsRef = "refs/wake/built-claims"
)

// parseShared leaves out what it cannot read. Each team puts its own claims back.
func parseShared(ref fetchedCommit) model.SharedClaims {
	var all []model.SharedClaim
	if !unmarshal([]byte(ref.body), &all) {
		all = nil
	}
	// Another repository's writers chose these names, and people will read them.
	return model.SharedClaims{Commit: ref.commit, All: list.Only(all, func(claim model.SharedClaim) bool {
		_, agentErr := model.ParseName(string(claim.Agent))
		_, homeErr := model.ParseRepo(string(claim.Home))
		return claim.Number > 0 && (claim.Agent == "" || agentErr == nil) && (claim.Home == "" || homeErr == nil)
	})}
}

func sharedStream(claims []model.SharedClaim, at time.Time) ([]byte, error) {
	body, err := json.Marshal(claims)
	return []byte(commitHeader(builtClaimsRef, at, skipCI+"Claims\n\n"+string(body)+"\n") + commitEnd), err
}

// Claims is the ref of another repository's shared claims.
type Claims struct{ branch Branch }

// ClaimsAt returns those of a remote. The git's Dir is their cache.
func ClaimsAt(remote string, cache git.Repo) *Claims {
	return &Claims{Branch{Name: claimsRef, Remote: remote, Git: cache}}
}

// Read fetches them.
func (c *Claims) Read(ctx context.Context) (shared model.SharedClaims, err error) {
	b := &c.branch
	err = b.reading(ctx, func() error {
		if err := b.fetchRefs(ctx, 1, "+"+claimsRef+":"+claimsRef); gitSays(err, noSuchRef) {
			return nil
		} else if err != nil {
			return err
		}
		refs, err := b.fetched(ctx)
		shared = parseShared(refs[claimsRef])
		return err
	})
	return shared, err
}

// Swap replaces them, if they are still as they were read. Its errors are those of [Branch.Commit].
func (c *Claims) Swap(
	ctx context.Context, read model.SharedClaims, next []model.SharedClaim, at time.Time,
) (shared model.SharedClaims, err error) {
	b := &c.branch
	stream, err := sharedStream(next, at)
	if err != nil {
		return read, err
	}
	err = b.locked(ctx, func() error {
		built, err := b.build(ctx, stream)
		if err != nil {
			return err
		}
		shared = model.SharedClaims{Commit: built[0], All: next}
		return b.pushAtomically(ctx, []swap{{claimsRef, read.Commit, shared.Commit}})
	})
	return shared, err
}
