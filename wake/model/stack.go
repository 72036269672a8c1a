package model

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// Tip is a pull request at one commit.
type Tip struct {
	Pull Ref    `json:"pull"`
	Head string `json:"head"`
}

// Support is a pull request that some work stands on.
type Support struct {
	Pull  Ref `json:"pull"`
	Issue Ref `json:"issue,omitzero"`
	// Collided means that the work does not need it, and only gave way to it.
	Collided bool `json:"collided,omitempty"`
	// Before is the work's head before that. It is empty once the work has changed for another reason.
	Before string `json:"before,omitempty"`
}

// Stack is what an item's work stands on. An issue and its pull request have the same.
type Stack struct {
	On []Support `json:"on,omitempty"`
	// Borrowed are the heads of others that its branch may hold. What they have is not its own.
	Borrowed []string `json:"borrowed,omitempty"`
	// Draft means that gh-wake keeps its pull request a draft until what it stands on is merged.
	Draft bool `json:"draft,omitempty"`
}

// IsZero reports whether the work stands on the base alone, and always has.
func (s Stack) IsZero() bool { return len(s.On)+len(s.Borrowed) == 0 && !s.Draft }

// WithNoWayBack returns the stack of work that has changed for another reason than to give way.
func (s Stack) WithNoWayBack() Stack {
	s.On = list.Map(s.On, func(support Support) Support { support.Before = ""; return support })
	return s
}

// Footing is all that git needs to put some work on what it stands on.
type Footing struct {
	On       []Tip    `json:"on,omitempty"`
	Borrowed []string `json:"borrowed,omitempty"`
	// Without are the pull requests that it stood on, and of which nothing may be left in it.
	Without []Ref `json:"without,omitempty"`
	// Fresh means that the work must also have the base's newest commit.
	Fresh bool `json:"fresh,omitempty"`
}

// IsZero reports whether the work may stay where it is.
func (f Footing) IsZero() bool { return len(f.On)+len(f.Borrowed) == 0 && !f.Fresh }

// Heads returns the commits that the work stands on.
func (f Footing) Heads() []string { return list.Map(f.On, func(t Tip) string { return t.Head }) }

// Foreign returns all the commits of others that its branch may hold.
func (f Footing) Foreign() []string { return slices.Concat(f.Heads(), f.Borrowed) }

// PullsOf returns the pull requests of some tips.
func PullsOf(tips []Tip) []Ref { return list.Map(tips, func(t Tip) Ref { return t.Pull }) }

// NameAll lists some items in a sentence.
func NameAll(refs []Ref) string { return nameSome(list.Map(refs, Ref.String), 5, "other") }

// nameSome lists the first few names, and counts the rest with a noun.
func nameSome(names []string, few int, noun string) string {
	text := strings.Join(list.Head(names, few), ", ")
	if len(names) > few {
		text += " and " + prose.Plural(len(names)-few, noun)
	}
	return text
}

// Conflict returns the failure of work that does not fit on it in some paths.
func (f Footing) Conflict(paths []string) *Failure {
	return &Failure{How: Collision{With: f.On, Paths: paths}.String()}
}
