package cli

import (
	"slices"
	"testing"

	"example.com/gh-wake/wake/model"
)

func TestUninstallNamesTheTrainAndListsBranchesInOneLine(t *testing.T) {
	refs := []string{
		"refs/heads/wake/issue-1", "refs/heads/wake/issue-10", "refs/heads/wake/issue-2", "refs/heads/wake/issue-3",
		"refs/wake/saved/a", model.TrainRef,
	}
	open := []model.Pull{{Ref: model.Ref{Repo: "acme/app", Number: 11}, Head: "wake/issue-3"}}
	const remove = "in a clone, git push origin --delete "
	want := []leftover{
		{"unfinished work at refs/wake/saved/a of acme/app", remove + "refs/wake/saved/a"},
		{"the last train, at refs/wake/train of acme/app", remove + "refs/wake/train"},
		{"3 branches of acme/app without an open pull request", remove + "wake/issue-1 wake/issue-2 wake/issue-10"},
	}
	if got := leftRefs("acme/app", refs, open); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
