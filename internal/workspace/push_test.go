//go:build unix

package workspace

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
)

func TestOnlyMessagesThatWouldActAreRewritten(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	plain := u.run(`commit a; git rev-parse HEAD; git commit -q --allow-empty -m 'Fixes #7'; commit b`)
	work := u.take()
	head, err := u.Push(t.Context(), u.launch, work, options)
	must(t, err)
	equal(t, "the first commit", h.run(`git fetch -q; git rev-parse origin/$0~2`, branch), plain)
	equal(t, "a closing keyword", strings.Contains(h.subjects(branch), "Fixes #7"), false)
	equal(t, "the workspace", u.run(`git rev-parse HEAD; git status --short`), head)
	again, err := u.Push(t.Context(), u.launch, work, options)
	must(t, err)
	equal(t, "a repeat", again, head)
}

// sign has the person's git sign with a stand-in for gpg, whose signatures all differ, as real ones do.
func (h *hub) sign() (signer string) {
	signer = filepath.Join(tempDir(h.t), "gpg")
	must(h.t, os.WriteFile(signer+".text", []byte(`#!/bin/sh
cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2
printf -- '-----BEGIN PGP SIGNATURE-----\n\n%s\n-----END PGP SIGNATURE-----\n' $$`), 0o600))
	h.run(`cp "$0.text" "$0"; chmod +x "$0"; git config commit.gpgSign yes; git config gpg.program "$0"`, signer)
	return signer
}

func TestTheCommitThatKeepsAnEmptyPullRequestIsSigned(t *testing.T) {
	h := newHub(t)
	head := h.run(`commit a; git push -q; git checkout -qb work HEAD~; git merge -q --no-ff -m Merge main
		git push -q origin HEAD:$0; git rev-parse HEAD`, branch)
	h.sign()
	spec := item
	spec.Checkout = h.person
	u := open(t, h.machine(), spec)
	rebased, err := u.Rebase(t.Context(), head, true)
	must(t, err)
	commits := u.Objects(t.Context()).Commits(git.Since(rebased.Head, rebased.From))
	if len(commits) != 1 || !commits[0].Signed {
		t.Errorf("got %+v", commits)
	}
}

func TestCommitsAreSignedOnceWhereTheUsersGitSigns(t *testing.T) {
	h := newHub(t)
	signer := h.sign()
	h.run(`printf '#!/bin/sh\nexit 1' > "$0/hooks/pre-receive"; chmod +x "$0/hooks/pre-receive"`, h.remote)
	spec := item
	spec.Checkout = h.person
	u := begin(t, h.machine(), spec)
	u.run(`commit a; commit b`)
	work := u.take()
	if _, err := u.Push(t.Context(), u.launch, work, options); err == nil {
		t.Fatal("the server took the first try")
	}
	signed := u.run(`git rev-parse HEAD`)
	must(t, errors.Join(os.Remove(filepath.Join(h.remote, "hooks", "pre-receive")), u.Close()))

	u = open(t, u.store, spec)
	head, err := u.Push(t.Context(), u.launch, work, options)
	must(t, err)
	equal(t, "the repeat", head, signed)
	equal(t, "signatures", h.run(`git fetch -q; git log --format=raw origin/$0 | grep -c ^gpgsig`, branch), "2")

	u.run(`commit c`)
	must(t, os.Remove(signer))
	if failure, ok := errors.AsType[*PushError](u.tryPush()); !ok || failure.Reason != Unsigned {
		t.Errorf("without the key: %v", failure)
	}
}

func TestAPushDuringTheTurnIsNeverOverwritten(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit a`)
	u.publish().run(`commit b`)
	h.onBranch(`commit p`)
	u.publish()
	equal(t, "pushed", h.subjects(branch), "a,p,b")
	equal(t, "the workspace", u.subjects()+u.run(`git status --short`), "a,p,b")

	u.run(`commit a mine`)
	h.onBranch(`commit a theirs`)
	if _, ok := errors.AsType[*ConflictError](u.tryPush()); !ok {
		t.Fatal("no conflict")
	}
	ref := u.saveWork()
	u = u.next()
	equal(t, "both versions", u.run(`cat a; git show "$(git for-each-ref --format='%(refname)' refs/heads/kept):a"`), "theirs\nmine")
	u.run(`commit c`)
	u.publish()
	equal(t, "the save of what was kept aside", strings.Join(h.saves(), ""), ref)
}

func TestTheLeaseCatchesAPushAtTheLastMoment(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit a`)
	u.publish().run(`commit b`)
	raced := false
	_, err := u.Push(t.Context(), u.launch, u.take(), PushOptions{Disarm: func(message string) string {
		if !raced {
			raced = true
			h.onBranch(`commit p`)
		}
		return message
	}})
	must(t, err)
	equal(t, "pushed", h.subjects(branch), "a,p,b")
}

func TestAnAgentMayRebaseItsPushedWork(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit a`)
	u.publish()
	h.run(`commit .github/workflows/ci.yml; git push -q`)
	u = u.next()
	u.run(`git rebase -q origin/main`)
	u.publish()
	equal(t, "pushed", h.run(`git fetch -q; git log --format=%s origin/$0 | paste -sd, -`, branch), "a,.github/workflows/ci.yml,README")
}

func TestPushRefusesWhatItMustNotPush(t *testing.T) {
	h := newHub(t)
	h.run(`git push -q origin main:release`)
	store := h.machine()
	for _, spec := range []Spec{{Branch: "main", Base: "release"}, {Branch: "release", Base: "release"}, {Branch: "wake-state"}} {
		u := begin(t, store, spec)
		u.run(`commit a`)
		if err := u.tryPush(); err == nil || !strings.Contains(err.Error(), "never pushes") {
			t.Errorf("%s: %v", spec.Branch, err)
		}
	}
	u := begin(t, store, item)
	if err := u.tryPush(); err == nil {
		t.Error("an empty branch was pushed")
	}
	u.run(`commit key "$0"`, awsKey)
	if _, ok := errors.AsType[*GuardError](u.tryPush()); !ok {
		t.Error("a secret was pushed")
	}
	u.run(`git reset -q --hard HEAD^; commit b`)
	u.publish()
	equal(t, "pushed once it is mended", h.subjects(branch), "b")
}

func TestPeekChangesNothing(t *testing.T) {
	u := begin(t, newHub(t).machine(), item)
	const view = `git for-each-ref; git status --short; cksum .git/index`
	u.run(`commit a; echo staged > b; git add b; echo "$0" > c`, awsKey)
	u.run(`git status`)
	before := u.run(`export GIT_OPTIONAL_LOCKS=0; ` + view)
	work, err := u.Peek(t.Context(), u.launch)
	must(t, err)
	verdict, err := u.Guard(t.Context(), work, proof.Rules{})
	must(t, err)
	says(t, refusals(verdict), `"c", line 1`)
	equal(t, "files", work.Size.Files, 3)
	equal(t, "the repository", u.run(`export GIT_OPTIONAL_LOCKS=0; `+view), before)
}

func TestAnOpenSessionSubmitsFromItsOwnCheckout(t *testing.T) {
	h := newHub(t)
	store := h.machine()
	submit := func() {
		t.Helper()
		const view = `git for-each-ref; git status --short; cat .git/config`
		before := h.run(view)
		w, work, err := store.FromCheckout(t.Context(), filepath.Join(h.person, "sub"), Spec{Branch: branch})
		must(t, err)
		says(t, work.Notes, "not committed")
		_, err = w.Push(t.Context(), nil, work, options)
		must(t, errors.Join(err, w.Close()))
		equal(t, "the checkout", h.run(view), before)
	}
	h.run(`git checkout -qb mine; commit sub/a; git commit -q --amend -m 'Fixes #7'; touch draft`)
	submit()
	h.run(`commit b`)
	submit()
	h.run(`git commit -q --amend -m B`)
	submit()
	equal(t, "pushed", h.subjects(branch), strings.TrimSpace(options.Disarm("Fixes #7"))+",B")
	equal(t, "kept at uninstall", len(Unpushed(t.Context(), store.Folder)), 0)
}

func TestGitHubsRefusalsSayWhoseFaultTheyAre(t *testing.T) {
	for _, test := range []struct {
		output string
		reason Reason
		fault  Fault
	}{
		{"remote: error: GH013: Repository rule violations found\nremote: - GITHUB PUSH PROTECTION", PushProtection, FaultAgent},
		{"remote: error: GH013: Repository rule violations found\nremote: - Commits must have verified signatures.", Unsigned, FaultSetup},
		{"! [remote rejected] (Unable to determine if workflow can be created or updated due to timeout)", Unreachable, FaultNone},
		{"! [remote rejected] (refusing to allow an OAuth App to create or update workflow)", WorkflowPermission, FaultSetup},
		{"! [remote rejected] (pre-receive hook declined)", Rejected, FaultSetup},
	} {
		failure, _ := errors.AsType[*PushError](pushError(branch, &git.Error{Verb: "push", Output: test.output}))
		equal(t, test.output, [2]string{string(failure.Reason), string(failure.Fault)}, [2]string{string(test.reason), string(test.fault)})
	}
	equal(t, "another error", pushError(branch, exec.ErrNotFound), exec.ErrNotFound)
}
