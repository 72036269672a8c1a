package hub

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
)

func (r *Repository) readRefs() error {
	out, err := r.Git.Output("for-each-ref", "--format=%(refname) %(objectname)")
	if err != nil {
		return err
	}
	r.Refs = map[string]string{}
	for line := range strings.Lines(out) {
		ref, sha, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.Refs[ref] = sha
	}
	return nil
}

// Branch is the commit of a branch, or empty.
func (r *Repository) Branch(name string) string { return r.Refs[gitrepo.BranchRef(name)] }

// Commit finds a commit by branch, tag or id. It is nil if there is none.
func (r *Repository) Commit(name string) *Commit {
	name = cmp.Or(r.Refs[name], r.Refs["refs/"+name], r.Branch(name), r.Refs[gitrepo.TagRef(name)], name)
	if known := r.commits[name]; known != nil || !gitrepo.ValidRefName(name) {
		return known
	}
	out, err := r.Git.Output("log", "-1", "--format=%H %ct %B", name+"^{commit}", "--")
	parts := strings.SplitN(out+" ", " ", 3)
	if err != nil || len(parts) < 3 {
		return nil
	}
	seconds, _ := strconv.ParseInt(parts[1], 10, 64)
	c := &Commit{SHA: parts[0], CommittedAt: time.Unix(seconds, 0).UTC(), Message: strings.TrimSpace(parts[2])}
	r.commits[c.SHA] = c
	return c
}

// Tree is the id of a commit's tree.
func (r *Repository) Tree(c *Commit) string {
	if c.tree == "" {
		c.tree = r.Git.Entry(c.SHA, "").SHA
	}
	return c.tree
}

func RefNodeID(ref string) string { return "REF_" + base64.RawURLEncoding.EncodeToString([]byte(ref)) }

func (r *Repository) ActivityKind(update gitrepo.RefUpdate) string {
	switch {
	case update.Before == gitrepo.ZeroSHA:
		return "branch_creation"
	case update.After == gitrepo.ZeroSHA:
		return "branch_deletion"
	case r.Git.IsAncestor(update.Before, update.After):
		return "push"
	}
	return "force_push"
}

// MoveRef points a ref at a commit for an API, or deletes it. It fails if a push got there first.
func (r *Repository) MoveRef(by Act, ref, sha string) error {
	update := gitrepo.RefUpdate{Ref: ref, Before: cmp.Or(r.Refs[ref], gitrepo.ZeroSHA), After: sha}
	if err := refuseRef(r.BrokenRule(by.Actor, update)); err != nil {
		return err
	}
	if !r.Git.Move(update) {
		return Refuse(http.StatusConflict, "Reference %s cannot be updated", ref)
	}
	return r.RefMoved(by, r.ActivityKind(update), update)
}

// RefMoved brings the hub in line with a change that git has made. It rereads
// the refs, since two pushes may report in another order than they landed.
func (r *Repository) RefMoved(by Act, kind string, update gitrepo.RefUpdate) error {
	if err := r.readRefs(); err != nil {
		return err
	}
	branch, isBranch := strings.CutPrefix(update.Ref, gitrepo.BranchPrefix)
	if !isBranch {
		return nil
	}
	r.recordActivity(by, kind, update)
	tip, exists := r.Refs[update.Ref]
	headsInTip := sync.OnceValues(func() ([]string, error) { return r.Git.PullHeadsIn(tip) })
	for _, p := range r.pulls {
		isHead := p.Head == branch && !p.FromFork
		switch {
		case !IsOpen(p.Issue) || !isHead && p.Base != branch:
		case !exists:
			p.close(by, "")
		case isHead:
			if err := p.moveHead(tip); err != nil {
				return err
			}
			p.headMoved = true
			p.Touch(by.At)
		default:
			if heads, err := headsInTip(); err != nil {
				return err
			} else if slices.Contains(heads, p.HeadSHA) {
				p.markMerged(by, tip) // Nothing says that GitHub then closes its issues, so they stay open.
			} else {
				p.BaseSHA, p.baseMoved = tip, true
			}
		}
	}
	if branch == gitrepo.DefaultBranch {
		for _, message := range r.Git.Messages(update.Before, update.After) {
			by.closeAll(by.closedByText(r, by.Actor, message))
		}
	}
	return nil
}

func (p *Pull) moveHead(sha string) error {
	if _, err := p.Repo.Git.Output("update-ref", gitrepo.PullRef(p.Number), sha); err != nil {
		return err
	}
	p.HeadSHA, p.Repo.Refs[gitrepo.PullRef(p.Number)] = sha, sha
	return nil
}

func (r *Repository) recordActivity(by Act, kind string, update gitrepo.RefUpdate) {
	Insert(by, r, &r.Activity, "PSH", &Activity{Kind: kind, RefUpdate: update})
}
