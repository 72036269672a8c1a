package model

import (
	"time"
)

// Text is the words of one item, whoever wrote them.
type Text struct {
	Body     string
	EditedAt time.Time
	Editor   Login
	Labels   []string
	Branch   Branch // of a pull request
	Posts    []Post // the latest, oldest first
	Older    int    // how many more there are
}

// Post is a remark with its words.
type Post struct {
	Remark
	Body     string
	EditedAt time.Time // of a comment that is not on a diff
	Folded   bool      // somebody has hidden it, as spam or outdated
	Review   string    // the id of the review that it is, or is part of

	// Of a comment on a diff:
	Path   string
	Line   int
	Thread string // the id of its thread's first comment
}

// Branch is what a pull request merges, whether it is open or not.
type Branch struct {
	Head        string `json:"head"`
	Commit      string `json:"commit"`
	Base        string `json:"base"`
	Draft       bool   `json:"draft"`
	Conflicting bool   `json:"conflicting"`
	Closes      []Ref  `json:"closes"`
	PrivateKin  []Ref  `json:"-"` // those of Closes that are in other, private repositories
}

// Commit names a commit of a repository.
type Commit struct {
	Repo Repo
	SHA  string
}

// CheckResult is how one check of a commit stands. Only one that failed has more than Says.
type CheckResult struct {
	Name        string       `json:"name"`
	State       Checks       `json:"state"`
	Says        string       `json:"says,omitempty"`
	Summary     string       `json:"summary,omitempty"` // Markdown
	Annotations []Annotation `json:"annotations,omitempty"`
	// Log is as material.LogExcerpt gives it, unless LogUnreadable says why there is none.
	Log           string `json:"log,omitempty"`
	LogUnreadable string `json:"logUnreadable,omitempty"`
}

// Annotation is a failure that a check has placed in a file.
type Annotation struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}
