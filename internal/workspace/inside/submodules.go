package inside

import (
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/ondisk"
)

func (r *repo) checkOutSubmodules() {
	if !ondisk.Exists(filepath.Join(r.Dir, ".gitmodules")) {
		return
	}
	for _, module := range r.Modules {
		r.checkOutLent(r.Try(), module)
	}
	rest := r.Try()
	if rest.Run("submodule", "update", "--init", "--recursive", "--checkout"); rest.Err() != nil {
		r.warn("Not every submodule could be checked out (%.400s). A private one must be on the same server, "+
			"in the default branch's .gitmodules, and readable with the bridge's login.", rest.Err())
	}
}

// checkOutLent leaves a failure to the update of all submodules, which follows.
func (r *repo) checkOutLent(s git.Script, module Module) {
	if s.Run("config", "--file", ".gitmodules", "submodule."+module.Name+".path") != module.Path {
		return
	}
	own := r.gitPath("modules/" + module.Name + "/config")
	useURL := func(url string) {
		s.Run("config", "submodule."+module.Name+".url", url)
		if ondisk.Exists(own) {
			s.Run("config", "--file", own, "remote.origin.url", url)
		}
	}
	useURL(fileURL(module.Mirror))
	s.On(s.Repo.With("protocol.file.allow", "always")).Try().
		Run("submodule", "update", "--init", "--checkout", "--reference", module.Mirror, "--", module.Path)
	if !r.Confined {
		useURL(module.URL)
	} else if ondisk.Exists(own) {
		s.Run("config", "--file", own, "protocol.file.allow", "always")
		s.Run("config", "--file", own, "remote.origin.pushurl", pushURL)
	}
}

// published returns those of a commit's submodule commits that came from a remote.
func (r *repo) published(head string) (commits []string) {
	if !ondisk.Exists(filepath.Join(r.Dir, ".gitmodules")) {
		return nil
	}
	for _, record := range r.Records("ls-tree", "-r", "-z", head) {
		entry, path, _ := strings.Cut(record, "\t")
		id, isModule := strings.CutPrefix(entry, git.ModeSubmodule+" commit ")
		if dir := filepath.Join(r.Dir, path); isModule && ondisk.Exists(filepath.Join(dir, ".git")) &&
			r.On(r.Repo.In(dir)).AnyRefContains(id, "refs/remotes") {
			commits = append(commits, id)
		}
	}
	return commits
}
