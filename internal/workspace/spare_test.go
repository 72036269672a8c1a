//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/gh-wake/internal/workspace/ondisk"
)

func TestANewWorkspaceTakesTheSpareAndCatchesUp(t *testing.T) {
	h := newHub(t)
	h.run(`echo 1 >stays; echo 1 >changes; echo 1 >goes; git add .; git commit -qm Files; git push -q`)
	store := h.machine()
	spare := filepath.Join(store.Folder, spareName)
	first := begin(t, store, item)
	first.run(`echo mine >stays; echo mine >untracked`)
	first.PrepareNext(t.Context())
	ahead, err := os.Stat(filepath.Join(spare, "stays"))
	must(t, err)
	h.run(`echo 2 >changes; git rm -q goes; echo 2 >comes; git add .; git commit -qm More; git push -q`)

	begin(t, store, Spec{Branch: "wake/issue-20"})
	equal(t, "an unconfined agent leaves the spare", ondisk.Exists(spare), true)
	next := begin(t, store, Spec{Branch: "wake/issue-21", Confined: true})
	equal(t, "a confined one leaves it", ondisk.Exists(spare), false)
	now, err := os.Stat(filepath.Join(next.Dir(), "stays"))
	must(t, err)
	equal(t, "the unchanged file is the spare's", os.SameFile(ahead, now), true)
	equal(t, "files", next.run(`echo $(cat stays changes comes) $(ls goes untracked 2>/dev/null)`), "1 2 2")
	equal(t, "edits", next.run(`git status --porcelain`), "")
	equal(t, "it has work", next.take().Ahead, false)
}

func TestAWorkspaceWithWorkLeavesTheSpare(t *testing.T) {
	u := begin(t, newHub(t).machine(), item)
	u.run(`echo mine >edit`)
	u.PrepareNext(t.Context())
	equal(t, "its edit", u.next().run(`cat edit`), "mine")
	equal(t, "the spare is there", ondisk.Exists(filepath.Join(u.store.Folder, spareName)), true)
}
