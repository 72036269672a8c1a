package markdown

import "testing"

func TestMayHoldFindings(t *testing.T) {
	for body, want := range map[string]bool{
		"": false, "LGTM": false, "**Actionable comments posted: 0**": false,
		"Copilot reviewed 2 out of 2 changed files in this pull request and generated no comments.": false,
		"✅ Bugbot reviewed your changes and found no bugs!":                                         false,
		"**Actionable comments posted: 2**":                                                         true,
		"**Actionable comments posted: 0**\n<details><summary>🧹 Nitpick comments (2)</summary>":     true,
		"There are no comments that explain this loop.":                                             true,
	} {
		if MayHoldFindings(body) != want {
			t.Errorf("%q: want %v", body, want)
		}
	}
}
