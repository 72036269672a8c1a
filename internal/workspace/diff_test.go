package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/model"
)

func TestADiffHasOnlyAPullRequestsOwnChanges(t *testing.T) {
	t.Parallel()
	st := Store{Folder: t.TempDir()}
	if err := git.InitBare(st.Mirror().Dir); err != nil {
		t.Fatal(err)
	}
	s := st.Mirror().With("user.name", "a").With("user.email", "a@example.com").Script(t.Context())
	// Each file holds its name, but for the large one.
	commit := func(parent string, names ...string) string {
		var tree strings.Builder
		for _, name := range names {
			text := name + "\n"
			if name == "large" {
				text = strings.Repeat(text, maxDiffBytes/4)
			}
			tree.WriteString("100644 blob " + strings.TrimSpace(s.Feed(text, "hash-object", "-w", "--stdin")) + "\t" + name + "\n")
		}
		args := []string{"commit-tree", "-m", "m", strings.TrimSpace(s.Feed(tree.String(), "mktree"))}
		if parent != "" {
			args = append(args, "-p", parent)
		}
		return s.Run(args...)
	}
	root := commit("")
	below := commit(root, "below")
	old, head := commit(root, "own"), commit(below, "below", "own", "mended")
	s.Run("update-ref", "refs/heads/main", commit(root, "later"))
	// The user's settings must start no program on agents' files.
	st.Git = st.Git.With("diff.external", "false").With("diff.x.textconv", "false").
		With("core.attributesFile", filepath.Join(st.Folder, "attributes"))
	if err := os.WriteFile(filepath.Join(st.Folder, "attributes"), []byte("* diff=x\n"), 0o600); err != nil || s.Err() != nil {
		t.Fatal(err, s.Err())
	}
	for _, c := range []struct {
		of          model.Evidence
		since, want string
	}{
		{model.Evidence{Head: head}, "", "+below+mended+own"},
		{model.Evidence{Head: head, On: []model.Tip{{Head: below}}}, "", "+mended+own"},
		{model.Evidence{Head: head, From: below, On: []model.Tip{{Head: root}}}, "", "+mended+own"},
		{model.Evidence{Head: head, From: below}, old, "+mended"},
	} {
		patch, cut, err := st.Diff(t.Context(), c.of, "main", c.since)
		var got string
		for line := range strings.SplitSeq(patch, "\n") {
			if !strings.HasPrefix(line, "+++") && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-l")) {
				got += line
			}
		}
		if got != c.want || cut || err != nil {
			t.Errorf("%+v: got %q, %v, %v", c, got, cut, err)
		}
	}
	if patch, cut, err := st.Diff(t.Context(), model.Evidence{Head: commit(root, "large")}, "main", ""); !cut || err != nil || len(patch) != maxDiffBytes {
		t.Errorf("a large diff has %d bytes: %v, %v", len(patch), cut, err)
	}
	if _, _, err := st.Diff(t.Context(), model.Evidence{Head: "--output=x"}, "main", ""); err == nil {
		t.Error("a head that is no commit was taken")
	}
}
