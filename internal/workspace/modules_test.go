//go:build unix

package workspace

import (
	"path/filepath"
	"testing"
)

// addModule gives the repository a submodule on its own server, which a confined process cannot read.
func (h *hub) addModule() (lib string) {
	lib = tempDir(h.t)
	shell(h.t, lib, `git init -q --bare -b main "$0"; git init -q -b main; git remote add origin "$0"; commit one; git push -qu origin main`,
		filepath.Join(filepath.Dir(h.remote), "lib.git"))
	h.run(`git -c protocol.file.allow=always submodule -q add ../lib.git deps/lib; commit uses; git push -q`)
	return lib
}

func TestSubmodulesAreThereAndDoNotKeepAWorkspace(t *testing.T) {
	for name, spec := range map[string]Spec{"confined": item, "unconfined": {Branch: branch}} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			lib := h.addModule()
			u := begin(t, h.machine(), spec)
			u.run(`test -f deps/lib/one`)
			shell(t, lib, `commit two; git push -q`)
			h.run(`git -C deps/lib pull -q; git commit -qam bump; git push -q`)
			u = u.next()
			u.run(`test -f deps/lib/two; git -C deps/lib checkout -q HEAD^; git commit -qam back`)
			equal(t, "warnings", len(u.prepared.Warnings), 0)
			u.publish().run(`touch deps/lib/draft`)
			equal(t, "kept with an edit in the submodule", len(Unpushed(t.Context(), u.store.Folder)), 3)
			u.run(`rm deps/lib/draft`)
			must(t, u.Close())
			tidy(t, u.store)
			equal(t, "the workspace stays", exists(u.Dir()), false)
		})
	}
}

func TestASubmodulesCommitThatExistsNowhereIsRefused(t *testing.T) {
	h := newHub(t)
	h.addModule()
	u := begin(t, h.machine(), item)
	u.run(`(cd deps/lib; git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m local); git commit -qam bump`)
	says(t, refusals(u.verdict()), `"deps/lib"`, "on no remote")
}

func TestAMissingSubmoduleIsNamedAndStopsNothing(t *testing.T) {
	h := newHub(t)
	h.addModule()
	h.run(`rm -rf "$0"`, filepath.Join(filepath.Dir(h.remote), "lib.git"))
	says(t, begin(t, h.machine(), item).prepared.Warnings, `"deps/lib" could not be fetched`)
}

func TestTheTokenGoesOnlyToSubmodulesOnItsServer(t *testing.T) {
	store := Store{Remote: "https://github.com/acme/app.git"}
	for address, want := range map[string]string{
		"../lib.git": "acme/lib", "../../other/lib": "other/lib", "https://GitHub.com/acme/lib/": "acme/lib",
		"git@github.com:acme/lib.git": "acme/lib", "ssh://git@github.com/acme/lib": "acme/lib",
		"https://github.com.example.com/acme/lib": "", "https://github.com@example.com/acme/lib": "", "../../../x/y": "",
		"http://github.com/acme/lib": "", "/home/pat/lib": "", "https://github.com/acme/..": "", "ext::sh": "",
	} {
		if got, ok := store.onServer(address); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %v", address, got, ok)
		}
	}
}
