package ghsource

import (
	"fmt"
	"testing"
)

func TestReviewBotsAreThoseThatDoMoreThanApprove(t *testing.T) {
	h := serve(t, `"pulls": [{"number": 1, "title": "T", "reviews": [{"author": "coderabbitai[bot]", "state": "COMMENTED"},
		{"author": "stamp[bot]", "state": "APPROVED"}, {"author": "github-actions[bot]", "state": "COMMENTED"},
		{"author": "passer-by", "state": "COMMENTED"}]}]`)
	bots, err := h.client("owner").ReviewBots(t.Context())
	check(t, err)
	equal(t, "the bots", fmt.Sprint(bots), "[coderabbitai[bot]]")
}
