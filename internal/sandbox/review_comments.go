package sandbox

import (
	"cmp"
	"regexp"
	"strconv"
)

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// checkPlace refuses a comment on what the diff does not show. A world's own pull request has no real diff.
func (i *issue) checkPlace(sha string, inline inlineComment) error {
	if sha == i.pull.inventedSHA {
		return nil
	}
	diff, _ := i.repo.git.raw("--literal-pathspecs", "diff", i.pull.baseSHA+"..."+sha, "--", inline.Path)
	if diff == "" || inline.Path == "" {
		return unprocessable("Path could not be resolved")
	}
	for _, hunk := range hunkHeader.FindAllStringSubmatch(diff, -1) {
		if inline.Side != "LEFT" {
			hunk = hunk[2:]
		}
		first, _ := strconv.Atoi(hunk[1])
		count, _ := strconv.Atoi(cmp.Or(hunk[2], "1"))
		if inline.Line == 0 || first <= inline.Line && inline.Line < first+count {
			return nil
		}
	}
	return unprocessable("Line could not be resolved")
}

func (by act) insertInline(r *review, c *comment, body string) *comment {
	c.issue, c.review = r.issue, r
	insert(by, r.repo, &r.repo.reviewComments, "PRRC", c).setBody(body)
	return c
}
