//go:build unix

package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/internal/workspace/inside"
)

func TestTidyRemovesOnlyWhatIsOnGitHub(t *testing.T) {
	testenv.Long(t)
	for _, test := range []struct{ name, script, reason string }{
		{"all is pushed", `true`, ""},
		{"ignored files", `mkdir -p build/deep cache; touch build/deep/x cache/y; echo '*' > cache/.gitignore; mkfifo pipe`, ""},
		{"an edit", `echo edit > dir/a`, "edits"},
		{"a deleted file", `rm dir/a`, "edits"},
		{"a new file", `mkdir -p new/deep; touch new/deep/:file`, "edits"},
		{"a commit", `commit b`, "unpushed"},
		{"a side branch", `git checkout -qb side; commit b; git checkout -q -`, "unpushed"},
		{"a stash", `echo edit > dir/a; git stash -q`, "unpushed"},
		{"a damaged repository", `rm .git/HEAD; mkfifo .git/HEAD`, "could not be checked"},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newHub(t)
			u := begin(t, h.machine(), item)
			u.run(`commit .gitignore build/; ln -s README link; commit dir/a; git commit -q --amend -m 'Fixes #7'`)
			u.publish().run(test.script)
			// A squash merge leaves no branch that shows the commits to be pushed.
			h.run(`git push -q origin :$0`, branch)
			must(t, u.store.Fetch(t.Context()))
			tidy(t, u.store)
			must(t, u.Close())
			must(t, u.store.Tidy(t.Context(), func(spec Spec) bool { return spec.Branch == item.Branch }))
			equal(t, "a workspace that is in use or wanted stays", exists(u.Dir()), true)

			kept := Unpushed(t.Context(), u.store.Folder)
			tidy(t, u.store)
			equal(t, "it stays", exists(u.Dir()), test.reason != "")
			if equal(t, "it is kept at uninstall, with the mirror", len(kept) == 2, test.reason != ""); len(kept) > 0 {
				says(t, []string{kept[0].Reason}, test.reason)
			}
		})
	}
}

func TestASaveGoesOnlyWhenItsWorkIsOnABranch(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit a`)
	ref := u.saveWork()
	must(t, u.Close())
	tidy(t, u.store)
	equal(t, "saves of unpushed work", len(h.saves()), 1)
	h.run(`git fetch -q origin $0; git push -q origin FETCH_HEAD^:main`, ref)
	must(t, u.store.Fetch(t.Context()))
	tidy(t, u.store)
	equal(t, "saves", len(h.saves()), 0)
	equal(t, "the workspace stays", exists(u.Dir()), false)
}

// oldLayout makes a clone and worktrees by the commands of the version before workspaces.
const oldLayout = `git init -q --bare --template= repo.git; cd repo.git
	git config remote.origin.url "$0"; git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
	git fetch -q --prune origin; mkdir info; echo /.env > info/exclude
	tree() {
		git update-ref refs/heads/wake/$1 origin/main ''
		git config branch.wake/$1.remote origin; git config branch.wake/$1.merge refs/heads/wake/$1
		git worktree add -q ../worktrees/wake_$1 wake/$1
	}
	tree issue-2; tree issue-3; tree issue-4; git worktree add -q --detach ../worktrees/review-6-p1 origin/main
	(cd ../worktrees/wake_issue-2; commit a; commit removed; git push -q; commit b; echo edit > c; echo x > .env)
	(cd ../worktrees/wake_issue-3; commit pushed; git push -q; echo x > .env)
	(cd ../worktrees/wake_issue-4; commit unpushed)
	`

func TestAnEarlierVersionsWorkIsTakenIn(t *testing.T) {
	testenv.Long(t)
	for name, spec := range map[string]Spec{"confined": item, "unconfined": {Branch: branch}} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			store, canary := h.machine(), filepath.Join(tempDir(t), "canary")
			old := func(name string) string { return filepath.Join(store.Folder, name) }
			shell(t, store.Folder, oldLayout, h.remote)
			h.onBranch(`git reset -q --hard HEAD^`)
			shell(t, old("repo.git"), `git fetch -q --prune origin; `+trap, canary, old("repo.git/trap"))
			kept := func() (names []string) {
				for _, each := range Unpushed(t.Context(), store.Folder) {
					names = append(names, filepath.Base(each.Path))
				}
				return names
			}
			equal(t, "kept at uninstall", strings.Join(kept(), ","), "wake_issue-2,wake_issue-4,repo.git")

			u := begin(t, store, spec)
			equal(t, "commits", u.subjects(), "a,b,"+inside.EditsSubject)
			equal(t, "files", u.run(`git ls-files | paste -sd, -`), "README,a,b,c")
			if u.boxed {
				u.run(`! cat "$0" 2>/dev/null`, old("worktrees/wake_issue-2/.env"))
			}
			u.run(`git reset -q --hard HEAD^`)
			u = u.publish().next()
			equal(t, "commits in the next turn", u.subjects(), "a,b")
			tidy(t, store)
			equal(t, "old worktrees", shell(t, old("worktrees"), `ls`), "wake_issue-4")

			begin(t, store, Spec{Branch: "wake/issue-4"}).publish()
			tidy(t, store)
			equal(t, "the old clone stays", exists(old("repo.git")) || exists(old("worktrees")), false)
			equal(t, "the trap was sprung", exists(canary), false)
		})
	}
}

func TestOldWorktreesThatCannotBeJudgedAreKept(t *testing.T) {
	h := newSerialHub(t)
	store, elsewhere := h.machine(), filepath.Join(tempDir(t), "elsewhere")
	shell(t, store.Folder, oldLayout+`git worktree add -q --detach "$1" origin/main
		git -C ../worktrees/wake_issue-4 checkout -q --detach`, h.remote, elsewhere)
	says(t, begin(t, store, Spec{Branch: "wake/issue-4"}).prepared.Warnings, "is not on its branch")
	t.Setenv("TMPDIR", filepath.Join(store.Folder, "missing"))
	var kept []string
	for _, each := range Unpushed(t.Context(), store.Folder) {
		kept = append(kept, each.Path+": "+each.Reason)
	}
	says(t, kept, "worktrees/wake_issue-2: it could not be checked", "repo.git: it could not be checked", elsewhere)
}
