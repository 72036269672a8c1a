package world

import "example.com/gh-wake/wake/model"

// ForeignProof returns what proves a change to another repository. For home it is empty.
func ForeignProof(w *World, repo model.Repo) (settings model.ProofSettings, known bool) {
	if repo == "" || repo.Is(w.Home) {
		return settings, true
	}
	if settings, known = Ask(w, model.ProofSettingsOf{Repo: repo}, w.ago(ScanMaxAge)); settings.Problem != "" {
		w.Warn("gh-wake proves no change to %s until its config is mended: %s", repo, settings.Problem)
	}
	return settings, known
}

// CommandsFor returns the commands by which a proof of work in a repository is judged. Another repository's config is
// read only for work that has one.
func CommandsFor(w *World, repo model.Repo, proof *model.Proof) (commands model.Commands, known bool) {
	if repo.Is(w.Home) || proof == nil {
		commands, _ = w.Config.Commands(repo, w.Home)
		return commands, true
	}
	settings, known := ForeignProof(w, repo)
	return settings.Commands, known && settings.Problem == ""
}
