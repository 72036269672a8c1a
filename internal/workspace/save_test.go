//go:build unix

package workspace

import (
	"strings"
	"testing"

	"example.com/gh-wake/internal/proof"
)

func TestAnotherMachineGoesOnFromASave(t *testing.T) {
	h := newHub(t)
	laptop := begin(t, h.machine(), item)
	laptop.run(`commit a; git commit -q --allow-empty -m 'Fixes #7'`)
	ref := laptop.saveWork()
	equal(t, "a repeat", laptop.saveWork(), ref)
	equal(t, "branches", h.run(`git ls-remote --heads origin 'wake/*'`), "")
	equal(t, "a closing keyword", strings.Contains(h.run(`git fetch -q origin $0; git log FETCH_HEAD`, ref), "Fixes #7"), false)

	runner := begin(t, h.machine(), item)
	says(t, runner.prepared.Notes, "another machine")
	runner.run(`git reset -q --hard HEAD^; echo better > a; git commit -qam A --amend`)
	runner.saveWork()
	equal(t, "saves", len(h.saves()), 1)

	laptop = laptop.next()
	equal(t, "back on the first machine", laptop.subjects(), "A")
	laptop.run(`commit b`)
	laptop.publish()
	equal(t, "saves after the push", len(h.saves()), 0)
	equal(t, "on the second again", runner.next().subjects(), "A,b")
}

func TestTwoMachinesWorkIsJoined(t *testing.T) {
	h := newHub(t)
	one, two, three := begin(t, h.machine(), item), begin(t, h.machine(), item), begin(t, h.machine(), item)
	one.run(`commit a`)
	two.run(`commit b`)
	three.run(`commit a other`)
	one.saveWork()
	two.saveWork()
	one = one.next()
	equal(t, "joined", one.subjects(), "a,b")
	ref := three.saveWork()
	one = one.next()
	says(t, one.prepared.Warnings, ref)
	one.publish()
	equal(t, "the save that did not fit", strings.Join(h.saves(), ""), ref)
}

func TestASaveDoesNotBringBackARemovedCommit(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit a; commit b`)
	u.publish().run(`commit c`)
	u.saveWork()
	h.onBranch(`git reset -q --hard HEAD^`)
	equal(t, "on a new machine", begin(t, h.machine(), item).subjects(), "a,c")
}

func TestRefusedWorkIsSavedAsAnInertPatch(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit once "$0"; commit once mended; commit key "$0"; git commit -q --allow-empty -m "Use $0"
		printf '\0\1' > image; commit .github/workflows/ci.yml`, awsKey)
	ref := u.saveWork()
	saved := h.run(`git fetch -q origin $0; git ls-tree --name-only FETCH_HEAD; git rev-list --count FETCH_HEAD`, ref)
	equal(t, "its files and commits", saved, "work.patch\n1")
	everything := shell(t, h.remote, `git cat-file --batch-all-objects --batch`)
	equal(t, "the secret is on the server", strings.Contains(everything, awsKey), false)

	runner := begin(t, h.machine(), item)
	equal(t, "restored files", runner.run(`git ls-files | paste -sd, -`), ".github/workflows/ci.yml,README,image,once")
	says(t, runner.prepared.Notes, `"key" holds a secret`)
	equal(t, "the first machine keeps its commits", u.next().run(`cat key`), awsKey)
}

func TestAllowedWorkIsPushedFromItsPatchByAnotherMachine(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	h.run(`commit .github/CODEOWNERS; git push -q`)
	must(t, u.store.Fetch(t.Context()))
	u.run(`commit .github/workflows/ci.yml; git pull -q --no-rebase --no-edit origin main`)
	allowed := u.verdict().Protected
	equal(t, "protected files", len(allowed), 1)
	u.saveWork()

	runner := begin(t, h.machine(), item)
	if runner.tryPush() == nil {
		t.Fatal("it was pushed without leave")
	}
	_, err := runner.Push(t.Context(), runner.launch, runner.take(), PushOptions{Rules: proof.Rules{Allowed: allowed}})
	must(t, err)
	equal(t, "pushed", h.subjects(branch), ".github/workflows/ci.yml")
	equal(t, "saves", len(h.saves()), 0)
}

func TestASaveThatCannotBeReadIsNamedAndLeftAlone(t *testing.T) {
	h := newHub(t)
	h.run(`for text in junk '{"format":2}' '{"head":"--output=x"}'; do
		id=$(git commit-tree -m 'Save unfinished work' -m "$text" HEAD^{tree}); git push -q origin $id:refs/wake/saved/wake_issue-2/$id; done`)
	u := begin(t, h.machine(), item)
	says(t, u.prepared.Warnings, "did not write it", "format 2", "damaged")
	u.run(`commit a`)
	u.publish()
	tidy(t, u.store)
	equal(t, "saves", len(h.saves()), 3)
}
