package workspace

import (
	"cmp"
	"context"
	"fmt"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/model"
)

const maxDiffBytes = 1 << 20

// Diff returns the patch of a pull request's own commits or, given an earlier head, of what has changed since that.
// It reads the mirror as it was last fetched. A patch that is too large is cut.
func (st Store) Diff(ctx context.Context, of model.Evidence, base, since string) (patch string, cut bool, err error) {
	s, below := st.inMirror(ctx), of.From
	if below == "" && len(of.On) > 0 {
		below = of.On[len(of.On)-1].Head
	}
	for _, commit := range []string{of.Head, cmp.Or(below, of.Head), cmp.Or(since, of.Head)} {
		if !git.IsID(commit) || s.Resolve(commit) == "" {
			return "", false, cmp.Or(s.Err(), fmt.Errorf("no branch has brought %.12s to this machine", commit))
		}
	}
	if below == "" {
		if below, err = st.Ref(ctx, base); err != nil {
			return "", false, err
		}
	}
	from := s.Run("merge-base", below, of.Head)
	if since != "" {
		// The earlier head is put on the same footing, so that what others have changed meanwhile is not shown.
		from = cmp.Or(s.Try().Run("merge-tree", "--write-tree", since, from), since)
	}
	if s.Err() != nil {
		return "", false, s.Err()
	}
	out := git.Buffer{Limit: maxDiffBytes}
	err = st.Mirror().With("core.quotePath", "false").Stream(ctx, nil, &out, "diff-tree", "-r", "--patch", "--stat=76",
		"--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", from, of.Head)
	if out.Cut {
		err = nil
	}
	return out.String(), out.Cut, err
}
