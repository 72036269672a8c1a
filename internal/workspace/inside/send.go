package inside

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/proof"
	"example.com/gh-wake/wake/list"
)

// send writes the report, and a pack of the objects that the receiver lacks.
func (r *repo) send() {
	span := git.Since(r.report.Head, r.Known...)
	objects := r.Objects(span)
	if large := tooLarge(objects); len(large) > 0 {
		span.Head = r.standIn(span, large)
		r.report.Head, objects = span.Head, r.Objects(span)
	}
	r.report.Pack, r.report.Published = len(objects) > 0, r.published(span.Head)
	r.report.Notes = list.Head(r.report.Notes, maxListed)
	if r.Err() != nil || !r.report.Pack {
		return
	}
	var ids bytes.Buffer
	for _, object := range objects {
		fmt.Fprintln(&ids, object.ID)
	}
	r.sent = true
	r.Fail(json.NewEncoder(r.out).Encode(r.report))
	r.Fail(r.Repo.Stream(r.Context(), &ids, r.out,
		"pack-objects", "--quiet", "--stdout", "--window=0", "--compression=1"))
}

// tooLarge returns the sizes of the files that must stay behind for the rest to fit. The largest stay first.
func tooLarge(objects []git.Object) map[string]int64 {
	large := map[string]int64{}
	var total int64
	bySize := func(a, b git.Object) int { return cmp.Compare(a.Size, b.Size) }
	for _, object := range slices.SortedFunc(slices.Values(objects), bySize) {
		if total += object.Size; object.Type == "blob" && (object.Size > proof.MaxFile || total > proof.MaxTotal) {
			large[object.ID] = object.Size
		}
	}
	return large
}

// standIn refuses the large files, and returns one commit with the rest of the work, so that this can be saved.
func (r *repo) standIn(span git.Range, large map[string]int64) string {
	commits := r.Commits(span)
	for _, commit := range commits {
		for _, change := range r.Changes(commit.FirstParent(), commit.ID) {
			if size, ok := large[change.New.ID]; ok {
				r.refuse(proof.Oversized(commit.ID, change.Path, size))
			}
		}
	}
	if len(commits) == 0 {
		return span.Head
	}
	rest := commits[len(commits)-1]
	if rest.Parents, rest.Signed = r.Boundary(span), false; len(rest.Parents) == 0 {
		rest.Parents = []string{r.At}
	}
	fits := func(change git.Change) bool { return large[change.New.ID] == 0 }
	rest.Tree = r.Revert(rest.Tree, slices.DeleteFunc(r.Changes(rest.Parents[0], rest.ID), fits))
	return r.WriteCommit(rest)
}
