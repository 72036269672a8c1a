//go:build unix

package workspace

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/internal/workspace/inside"
)

func TestABrokenGitFolderLosesNothing(t *testing.T) {
	testenv.Long(t)
	const mended, anew = "a,b," + inside.EditsSubject, "a," + inside.EditsSubject
	for _, test := range []struct{ name, script, subjects string }{
		{"a cut HEAD", `printf 'ref: re' > .git/HEAD`, mended},
		{"a cut branch", `printf 0123 > .git/refs/heads/wake/issue-2`, mended},
		{"a corrupt index", `echo junk > .git/index`, mended},
		{"a corrupt config", `echo '[core' > .git/config`, mended},
		{"named pipes", `rm .git/config .git/HEAD; mkfifo .git/config .git/HEAD .git/packed-refs .gitignore pipe`, mended},
		{"another repository's folders", `git config core.worktree "$0"; echo "$0" > .git/commondir`, mended},
		{"lost alternates", `echo /nowhere > .git/objects/info/alternates`, mended},
		{"replaced commits", `git replace HEAD HEAD^; git rev-parse HEAD > .git/shallow`, mended},
		{"corrupt packed refs", `echo junk > .git/packed-refs`, anew},
		{"lost objects", `rm -rf .git/objects/??`, "a," + inside.EditsSubject},
		{"no .git", `rm -rf .git`, anew},
		{"a .git that is a file", `rm -rf .git; echo "gitdir: $0" > .git`, anew},
		{"a .git that is a link", `rm -rf .git; ln -s "$0" .git`, anew},
	} {
		t.Run(test.name, func(t *testing.T) {
			h := newHub(t)
			u := begin(t, h.machine(), item)
			u.run(`commit a`)
			u.take()
			other := filepath.Join(h.person, ".git")
			before := shell(t, other, `find . -type f | sort | xargs cksum`)
			u.run(`commit b; echo edit > c; `+test.script, other)
			u = u.next()
			equal(t, "commits", u.subjects(), test.subjects)
			equal(t, "files", u.run(`git ls-files | paste -sd, -`), "README,a,b,c")
			equal(t, "the other repository", shell(t, other, `find . -type f | sort | xargs cksum`), before)
			u.publish()
		})
	}
}

func TestAnEmptiedWorkspaceIsCheckedOutAgain(t *testing.T) {
	u := begin(t, newHub(t).machine(), item)
	u.run(`commit a`)
	u.take()
	must(t, u.SetUp("npm ci", func() error { return nil }))
	equal(t, "setup", u.next().Close() == nil && u.SetupDone("npm ci") && !u.SetupDone("make"), true)
	outside := tempDir(t)
	must(t, errors.Join(os.RemoveAll(u.Dir()), os.Symlink(outside, u.Dir())))
	u = begin(t, u.store, item)
	equal(t, "commits", u.subjects(), "a")
	equal(t, "setup afterwards", u.SetupDone("npm ci"), false)
	equal(t, "files where the link led", shell(t, outside, `ls -A`), "")
}

// trap sets every way in which a repository's settings make git run a command.
const trap = `printf '#!/bin/sh\ntouch "%s"\ncat\n' "$0" > "$1"; chmod +x "$1"
	mkdir -p "$(git rev-parse --git-path hooks)" "$(git rev-parse --git-path info)"
	for hook in reference-transaction post-index-change post-checkout pre-push; do cp "$1" "$(git rev-parse --git-path hooks)/$hook"; done
	echo '* filter=x diff=x' > "$(git rev-parse --git-path info/attributes)"
	for key in filter.x.clean filter.x.smudge diff.x.textconv core.alternateRefsCommand core.fsmonitor; do git config $key "$1"; done`

func TestAHostileGitFolderRunsNothing(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	// The canary lies where a confined process could write it too.
	canary := filepath.Join(u.Dir(), ".git", "canary")
	u.run(`commit a; echo edit > a; `+trap, canary, filepath.Join(u.Dir(), ".git", "trap"))
	equal(t, "kept at uninstall", len(Unpushed(t.Context(), u.store.Folder)), 2)
	u.saveWork()
	u = u.publish().next()
	equal(t, "the trap was sprung", exists(canary), false)
	u.run(`git checkout -q --detach`)
	equal(t, "the trap works", exists(canary), true)
}

func TestAHugeCommitIsRefusedAndStays(t *testing.T) {
	testenv.Long(t)
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit a; dd if=/dev/zero of=huge bs=1048576 count=40 2>/dev/null; git add huge; commit b; echo edit > b
		dd if=/dev/zero of=gigabyte bs=1048576 seek=1024 count=0 2>/dev/null`)
	says(t, refusals(u.verdict()), `"huge" in commit`, "40.0 MiB", `"gigabyte" has 1024.0 MiB`)
	if _, ok := errors.AsType[*GuardError](u.tryPush()); !ok {
		t.Error("the rest was pushed as if it were all")
	}
	u.saveWork()
	equal(t, "saved", begin(t, h.machine(), item).run(`git ls-files | paste -sd, -`), "README,a,b")

	u = u.next()
	says(t, u.prepared.Notes, "Mend this first")
	equal(t, "commits", u.subjects(), "a,b,"+inside.EditsSubject)
	u.run(`rm gigabyte; git reset -q HEAD~2; rm huge; commit b`)
	u.publish()
	equal(t, "pushed once it is mended", h.subjects(branch), "a,b")
}

func TestAHugeEditSurvivesAPersonsPush(t *testing.T) {
	h := newHub(t)
	u := begin(t, h.machine(), item)
	u.run(`commit data`)
	u.publish().run(`dd if=/dev/zero of=data bs=1048576 seek=20 count=0 2>/dev/null`)
	h.onBranch(`commit data theirs`)
	u = u.next()
	equal(t, "both", u.run(`cat data; wc -c < data.kept | tr -d ' '`), "theirs\n20971520")
}

func TestWhatAStepSendsIsNotTrusted(t *testing.T) {
	u := begin(t, newHub(t).machine(), item)
	blob := u.run(`dd if=/dev/zero of=huge bs=1048576 count=40 2>/dev/null; git add huge; commit a; git rev-parse HEAD:README`)
	const report = `printf '{"Head":"%s","Pack":true}\n' `
	for name, script := range map[string]string{
		"a large file":        report + `$(git rev-parse HEAD); echo HEAD | git pack-objects -q --revs --stdout`,
		"a commit alone":      report + `$(git rev-parse HEAD); git rev-parse HEAD | git pack-objects -q --stdout`,
		"garbage":             report + `$(git rev-parse HEAD); echo PACKjunk`,
		"a flag for its head": `echo '{"Head":"--all"}'`,
		"a file for its head": `echo '{"Head":"` + blob + `"}'`,
		"no end":              `cat /dev/zero`,
	} {
		work, err := u.Collect(t.Context(), func(dir string, _ []string, env ...string) (*exec.Cmd, error) {
			return u.launch(dir, []string{"sh", "-c", script}, env...)
		})
		if err != nil || work.Ahead || len(work.Refusals) != 1 {
			t.Errorf("%s: %+v, %v", name, work, err)
		}
	}
	equal(t, "what they left", shell(t, u.folder, `find . -name 'tmp_*' -o -name stream`), "")
}

func TestACommitThatGitHubWouldRejectStaysForTheAgentToMend(t *testing.T) {
	u := begin(t, newHub(t).machine(), item)
	u.run(`commit a; git update-ref HEAD $(git cat-file commit HEAD | sed 's/^author .*/author nobody/' |
		git hash-object -w -t commit --literally --stdin)`)
	says(t, refusals(u.verdict()), "cannot be taken out")
	u = u.next()
	u.run(`git reset -q HEAD^; commit a`)
	u.publish()
}

func TestCopiesStayInTheWorkspaceAndOutOfCommits(t *testing.T) {
	h := newHub(t)
	outside := tempDir(t)
	h.run(`ln -s "$0" out; git add out; commit .env.example DB_PASSWORD=postgres; git push -q; rm out; mkdir out; echo x > out/key
		printf 'PORT=8080\r\nDB_PASSWORD=postgres\r\nexport STRIPE_TOKEN="correct horse battery"\r\n' > .env; mkdir certs; echo x > certs/a`, outside)
	spec := item
	spec.Checkout = h.person
	u := begin(t, h.machine(), spec)
	u.run(`mkfifo .git/info/x; mv .git/info/x .git/info/exclude`)
	must(t, u.Copy([]string{".env", "cert*"}))
	if u.Copy([]string{"out/key"}) == nil || u.Copy([]string{"missing"}) == nil || exists(filepath.Join(outside, "key")) {
		t.Error("a copy followed a link out, or a missing file was no error")
	}
	equal(t, "ahead", u.take().Ahead, false)
	u.run(`commit honest 'postgres on 8080'; git add -f certs/a; commit plain 'correct horse battery'; commit coded "$(base64 < .env | tr -d '\n')"`)
	found := refusals(u.verdict())
	says(t, found, `"certs/a"`, `"plain"`, `"coded"`)
	equal(t, "refusals", len(found), 3)
	equal(t, "the secret is shown", strings.Contains(strings.Join(found, ""), "horse"), false)
}

func TestLinksOutOfTheWorkspaceAreRefusedAndNotFollowed(t *testing.T) {
	h := newHub(t)
	h.run(`commit docs/page; git push -q`)
	outside := tempDir(t)
	shell(t, outside, `echo private > page; touch -t 200101010000 page`) // too old to pass for what setup wrote
	u := begin(t, h.machine(), item)
	u.run(`rm -r docs; ln -s "$0" docs; ln -s ../../state.json up; ln -s README fine; git init -q nested`, outside)
	work := u.take()
	says(t, work.Notes, `"nested/"`)
	verdict := u.verdict()
	equal(t, "refusals", len(verdict.Refusals), 2)
	equal(t, "kind", verdict.Refusals[0].Kind, proof.Link)
	equal(t, "what lies outside", shell(t, outside, `cat page`), "private")
}
