package turn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/workspace"
	"example.com/gh-wake/wake/list"
)

// Footprint is what gh-wake keeps in its folders on this machine, for every
// repository, also those that no agent serves any more.
type Footprint struct {
	Dirs config.Dirs
}

// Kept is a path that a removal leaves alone.
type Kept = workspace.Kept

// each finds a name in the folders of all repositories.
func (f Footprint) each(name string) []string {
	matches, _ := fs.Glob(os.DirFS(f.Dirs.State), path.Join("*/*/*", name)) // only a bad pattern fails
	return list.Map(matches, func(match string) string { return filepath.Join(f.Dirs.State, match) })
}

// Activity returns the repositories whose bridge is running, and the running turns.
func (f Footprint) Activity() (bridges []string, turns []journal.Record) {
	for _, dir := range f.each("turns") {
		kept := journal.Journal{Dir: dir}
		served := kept.Served()
		if repo := filepath.Dir(dir); served {
			bridges = append(bridges, filepath.Base(filepath.Dir(repo))+"/"+filepath.Base(repo))
		}
		records, _ := kept.Records() // a corrupt one tells of no turn
		for _, record := range records {
			if record.Receipt == nil && (served || kept.Survives(record)) {
				turns = append(turns, record)
			}
		}
	}
	return bridges, turns
}

// Unpushed returns the folders that hold the only copy of some work, and those of which that cannot be told.
func (f Footprint) Unpushed(ctx context.Context) (kept []Kept) {
	for _, folder := range f.each("") {
		records, _ := journal.Journal{Dir: filepath.Join(folder, "turns")}.Records() // without one, more is kept
		kept = append(kept, workspace.Unpushed(ctx, folder, journal.Pushed(records)...)...)
	}
	return kept
}

// Folders returns those of gh-wake's folders that exist: the ones to remove, and
// the ones that a person has made their own.
func (f Footprint) Folders() (ours []string, theirs []Kept) {
	all := slices.Sorted(slices.Values([]string{f.Dirs.Config, f.Dirs.Cache, f.Dirs.State}))
	for _, dir := range slices.Compact(all) {
		_, gitErr := os.Lstat(filepath.Join(dir, ".git"))
		switch info, err := os.Lstat(dir); {
		case err != nil:
		case !info.IsDir():
			theirs = append(theirs, Kept{Path: dir, Reason: "it is a link or a file, which gh-wake did not make"})
		case gitErr == nil:
			theirs = append(theirs, Kept{Path: dir, Reason: "it is a git checkout, which gh-wake did not make"})
		default:
			ours = append(ours, dir)
		}
	}
	return ours, theirs
}

// Remove deletes gh-wake's folders, but for what is kept.
func (f Footprint) Remove(kept []Kept) (err error) {
	ours, _ := f.Folders()
	for _, dir := range ours {
		if failure := removeAround(dir, kept); failure != nil {
			err = errors.Join(err, fmt.Errorf("not all of %s is removed: %w; delete it by hand", dir, failure))
		}
	}
	return err
}

// removeAround compares files and not their names, since git resolves links in the paths that it gives.
func removeAround(path string, kept []Kept) error {
	above := false
	for _, keep := range kept {
		if sameFile(keep.Path, path) {
			return nil
		}
		for dir := filepath.Dir(keep.Path); !above && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			above = sameFile(dir, path)
		}
	}
	if !above {
		return hostile.RemoveAll(path)
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = errors.Join(err, removeAround(filepath.Join(path, entry.Name()), kept))
	}
	return err
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a) // a missing file is the same as no other
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB)
}
