package statebranch

import (
	"maps"
	"slices"
	"testing"
)

// FuzzEditedFile replaces one file of a state. No other may suffer, and the next commit must succeed.
func FuzzEditedFile(f *testing.F) {
	files := must(encode(fullState()))(f)
	paths := slices.Sorted(maps.Keys(files))
	for i, path := range paths {
		f.Add(uint(i), files[path])
	}
	files[formatPath] = []byte("1\n")
	f.Fuzz(func(t *testing.T, which uint, data []byte) {
		edited, path := maps.Clone(files), paths[which%uint(len(paths))]
		edited[path] = data
		var version Version
		must(0, version.decode(branchName, edited))(t)
		for _, damage := range version.State.Damaged {
			if damage.Path != path {
				t.Fatalf("an edit of %s harmed %s", path, damage.Path)
			}
		}
		must(edits(&version, Change{At: noon, State: version.State}, meta{}))(t)
	})
}
