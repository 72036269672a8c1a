package model

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// GitHub's own limit, in characters.
const MaxTitleLength = 256

// GitHub takes 65,536 characters, and the template and the evidence need room too.
const MaxTextBytes = 50_000

// Submission is work that has passed the guard and asks for a pull request.
type Submission struct {
	// Declared means that the agent ran submit. Otherwise the title and body are made from its commits.
	Declared bool   `json:"declared,omitempty"`
	Title    string `json:"title,omitempty"`
	Body     string `json:"body,omitempty"`

	Branch string `json:"branch,omitempty"`
	Base   string `json:"base,omitempty"`
	// Head is the commit that Branch has on GitHub. It is empty where the result is an answer or a plan.
	Head     string `json:"head,omitempty"`
	On       []Tip  `json:"on,omitempty"`       // those of its footing that Head holds
	From     string `json:"from,omitempty"`     // as in [Evidence]
	Template string `json:"template,omitempty"` // the repository's, for pull requests
	Size     Size   `json:"size,omitzero"`
	// Unconfined means that the agent could have pushed commits by itself, past the guard.
	Unconfined bool `json:"unconfined,omitempty"`
}

// Size is how much a branch changes, counted from its base.
type Size struct {
	Commits int `json:"commits"`
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// OnlyDocs means that it has files, and all of them are documentation.
	OnlyDocs bool `json:"onlyDocs,omitempty"`
}

// Content is one version of a file. A deleted file has only a path.
type Content struct {
	Path string `json:"path"`
	Mode string `json:"mode,omitempty"`
	Blob string `json:"blob,omitempty"`
	// Runner means that it waits for a writer as it says how tests are run, and not as it is protected.
	Runner bool `json:"runner,omitempty"`
}

// PathsOf returns the sorted paths of some files.
func PathsOf(contents []Content) []string {
	return list.SortedSet(list.Map(contents, func(c Content) string { return c.Path }))
}

// DescribePaths names the first few paths, and counts the rest.
func DescribePaths(paths []string) string { return nameSome(paths, 3, "more file") }

// ProtectedChange is a submission that is not pushed until a writer allows its protected files.
type ProtectedChange struct {
	Contents []Content `json:"contents"`
	// Patch shows those files' changes. PatchRef is the ref on GitHub that holds all of the work as a patch.
	Patch    string `json:"patch,omitempty"`
	PatchRef string `json:"patchRef,omitempty"`
	// Submission has no Head, as nothing is pushed yet.
	Submission Submission `json:"submission"`
}

// Check refuses a title or text that would have to be cut.
func (s Submission) Check() error {
	return cmp.Or(CheckTitle(s.Title), CheckText("the text", s.Body, MaxTextBytes, false))
}

// CheckText refuses a text that is too long, or empty although it is required.
func CheckText(what, text string, limit int, required bool) error {
	switch {
	case len(text) > limit:
		return fault.Misused.Errorf("%s has more than %d bytes; shorten it", what, limit)
	case required && strings.TrimSpace(prose.Printable(text)) == "":
		return fault.Misused.Errorf("%s is empty; write it out", what)
	}
	return nil
}

// CheckTitle refuses a title that is too long for GitHub.
func CheckTitle(title string) error {
	if utf8.RuneCountInString(title) > MaxTitleLength {
		return fault.Misused.Errorf("the title has more than %d characters; shorten it", MaxTitleLength)
	}
	return nil
}
