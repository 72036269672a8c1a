package gitrepo

import (
	"fmt"
	"regexp"
)

const (
	ZeroSHA      = "0000000000000000000000000000000000000000"
	BranchPrefix = "refs/heads/"
)

const DefaultBranch = "main"

func BranchRef(name string) string { return BranchPrefix + name }

func TagRef(name string) string { return "refs/tags/" + name }

func PullRef(number int) string { return fmt.Sprintf("refs/pull/%d/head", number) }

// The names that git check-ref-format refuses, and those that read as a flag.
var badRefPattern = regexp.MustCompile(`^$|^[-/.]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|\.lock(/|$)|[/.]$`)

func ValidRefName(name string) bool { return !badRefPattern.MatchString(name) }

type RefUpdate struct{ Ref, Before, After string }

// Move fails if the ref is not where the update expects it.
func (g Repo) Move(u RefUpdate) bool { return g.Succeeds("update-ref", u.Ref, u.After, u.Before) }
