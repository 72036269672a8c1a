package model

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/fault"
)

const (
	repoSyntax = `[A-Za-z0-9][\w-]*/[\w.-]+`
	// longestName bounds a login and a repository's name. A pattern that counted so far would slow every start.
	longestName = 100
)

// Repo is a repository, written owner/name.
type Repo string

var (
	repoPattern = regexp.MustCompile(`^` + repoSyntax + `$`)
	refPattern  = regexp.MustCompile(`^(?:(` + repoSyntax + `)#|#)?(\d{1,9})$`)
	urlPattern  = regexp.MustCompile(`(?i)^https?://[^/]+/(` + repoSyntax + `)/(?:issues|pull)/(\d{1,9})(?:[/?#].*)?$`)
)

// ParseRepo checks that text is written owner/name.
func ParseRepo(text string) (Repo, error) {
	repo := Repo(strings.TrimSpace(text))
	if !repoPattern.MatchString(string(repo)) || repo.Name() == "." || repo.Name() == ".." ||
		max(len(repo.Owner()), len(repo.Name())) > longestName {
		return "", fault.Misused.Errorf("%q is no repository; write it as owner/name", text)
	}
	return repo, nil
}

// Owner returns the part before the slash.
func (r Repo) Owner() string { owner, _, _ := strings.Cut(string(r), "/"); return owner }

// Name returns the part after the slash.
func (r Repo) Name() string { _, name, _ := strings.Cut(string(r), "/"); return name }

// Is reports whether both name one repository, whatever the case.
func (r Repo) Is(other Repo) bool { return strings.EqualFold(string(r), string(other)) }

// Ref names an issue or a pull request.
type Ref struct {
	Repo   Repo
	Number int
}

// ParseRef reads 12, #12, owner/repo#12 or an item's URL. The first two mean
// an item of home.
func ParseRef(text string, home Repo) (Ref, error) {
	trimmed := strings.TrimSpace(text)
	match := refPattern.FindStringSubmatch(trimmed)
	if match == nil {
		match = urlPattern.FindStringSubmatch(trimmed)
	}
	if match != nil {
		number, _ := strconv.Atoi(match[2]) // the pattern allows nine digits at most
		repo, err := ParseRepo(cmp.Or(match[1], string(home)))
		if number > 0 && err == nil {
			return Ref{repo, number}, nil
		}
	}
	return Ref{}, fault.Misused.Errorf("%q is no item; write 12, #12, owner/repo#12 or its URL", text)
}

// IsZero reports whether r names nothing.
func (r Ref) IsZero() bool { return r == Ref{} }

func (r Ref) String() string {
	if r.IsZero() {
		return ""
	}
	return fmt.Sprintf("%s#%d", r.Repo, r.Number)
}

// MarshalText writes owner/repo#12.
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads owner/repo#12.
func (r *Ref) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRef(string(text), "")
	return err
}

// CompareRefs orders items by repository, and then by number.
func CompareRefs(a, b Ref) int {
	return cmp.Or(cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.Number, b.Number))
}
