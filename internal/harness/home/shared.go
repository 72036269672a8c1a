package home

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// shared returns those of the user's instructions and skills that exist, by their names inside.
// People link each skill from elsewhere, and such a link would lead nowhere inside, so each entry
// of a folder is shared by itself. The harness can then also add its own beside them.
func (h Home) shared(offered map[string]string) map[string]string {
	shared := map[string]string{}
	add := func(name, own string) {
		if target, err := filepath.EvalSymlinks(own); err == nil && Exposes(h.dirs, target) == "" {
			shared[name] = target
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
	return shared
}

func readable(shared map[string]string) []string {
	return slices.Compact(slices.Sorted(maps.Values(shared)))
}
