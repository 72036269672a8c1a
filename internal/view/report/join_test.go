package report

import (
	"testing"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
)

func TestAmongSeveralTheLandCommandNamesItsRepository(t *testing.T) {
	train := explain.TrainReport{ID: "t3", Pulls: []model.Assessment{{Pull: model.Ref{Repo: "acme/lib", Number: 4}}}, All: []model.Ref{{Repo: "acme/lib", Number: 4}}}
	got := Report{Screen: view.Screen{Repo: "acme/lib"}, Train: train}.landCommand()
	if want := "gh wake -R acme/lib land --all --train t3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
