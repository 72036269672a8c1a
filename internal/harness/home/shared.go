package home

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A longer file of instructions is linked like a folder.
const maxCopied = 1 << 20

// share returns those of the user's instructions and skills that exist, by their names inside.
//
// People link each skill from elsewhere, and such a link would lead nowhere inside, so each entry of a
// folder is shared by itself. A file is copied: in its own place above the workspace, Claude Code
// would take the user's CLAUDE.md for the repository's, and then leave out its AGENTS.md.
func (h Home) share(offered map[string]string) (copies map[string][]byte, links map[string]string) {
	copies, links = map[string][]byte{}, map[string]string{}
	add := func(name, own string) {
		target, _ := filepath.EvalSymlinks(own)
		switch info, err := os.Stat(target); {
		case err != nil || Exposes(h.dirs, target) != "":
		case info.IsDir() || info.Size() > maxCopied:
			links[name] = target
		case info.Mode().IsRegular():
			if text, err := os.ReadFile(target); err == nil {
				copies[name] = text
			}
		}
	}
	for name, own := range offered {
		entries, err := os.ReadDir(own)
		if err != nil {
			add(name, own)
		}
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") {
				add(path.Join(name, entry.Name()), filepath.Join(own, entry.Name()))
			}
		}
	}
	return copies, links
}
