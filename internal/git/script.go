package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Script runs a series of commands. After the first failure it runs no more and answers
// with zero values, so a caller checks [Script.Err] once, before it acts on the answers.
type Script struct {
	Repo Repo
	ctx  context.Context
	err  *error
}

// Script begins a series of commands.
func (g Repo) Script(ctx context.Context) Script { return Script{g, ctx, new(error)} }

// On goes on with the same series in another repository, or with other settings.
func (s Script) On(repo Repo) Script { return Script{repo, s.ctx, s.err} }

// Try begins a series whose failure does not end this one.
func (s Script) Try() Script { return Script{s.Repo, s.ctx, new(*s.err)} }

// Context is the one that ends the series.
func (s Script) Context() context.Context { return s.ctx }

// Err returns the first failure. A series whose context has ended has failed, whatever was only tried.
func (s Script) Err() error { return cmp.Or(*s.err, s.ctx.Err()) }

// Fail ends the series, unless the error is nil.
func (s Script) Fail(err error) {
	if *s.err == nil {
		*s.err = err
	}
}

// Feed runs a command on some input, and returns its output as it is.
func (s Script) Feed(input string, args ...string) string {
	if *s.err != nil {
		return ""
	}
	out, err := s.Repo.Run(s.ctx, []byte(input), args...)
	s.Fail(err)
	return string(out)
}

// Run returns a command's output without the space around it.
func (s Script) Run(args ...string) string { return strings.TrimSpace(s.Feed("", args...)) }

// Records returns the output of a command that has the flag -z.
func (s Script) Records(args ...string) []string { return Split(s.Feed("", args...), "\x00") }

// Works reports whether a command succeeds. Its failure does not end the series.
func (s Script) Works(args ...string) bool {
	try := s.Try()
	try.Run(args...)
	return try.Err() == nil
}

// Resolve returns the commit that a revision names, or nothing.
func (s Script) Resolve(revision string) string {
	if revision == "" {
		return ""
	}
	return s.Try().Run("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// Range is the commits of Head that are in none of Not. Entries of Not may be empty or unknown.
type Range struct {
	Head string
	Not  []string
}

// Since returns the range of a head's commits that none of the others has.
func Since(head string, not ...string) Range { return Range{head, not} }

// List runs rev-list on a range.
func (s Script) List(r Range, flags ...string) []string {
	var ids, others []string
	for _, not := range r.Not {
		if IsID(not) {
			ids = append(ids, "^"+not)
		} else if not != "" {
			others = append(others, not)
		}
	}
	// Only what comes after --ignore-missing may be missing.
	args := slices.Concat([]string{"rev-list"}, flags, []string{r.Head, "--ignore-missing", "--stdin", "--not"}, others)
	return Split(s.Feed(Join(ids, "\n"), append(args, "--")...), "\n")
}

// Boundary returns the newest commits on which a range stands, that of its first parents first.
func (s Script) Boundary(r Range) []string {
	var below []string
	for _, line := range s.List(r, "--boundary") {
		if id, ok := strings.CutPrefix(line, "-"); ok {
			below = append(below, id)
		}
	}
	if len(below) < 2 {
		return below
	}
	below = strings.Fields(s.Run(append([]string{"merge-base", "--independent"}, below...)...))
	if line := s.List(r, "--first-parent"); len(line) > 0 {
		if at := slices.Index(below, s.Resolve(line[len(line)-1]+"^")); at > 0 {
			below[0], below[at] = below[at], below[0]
		}
	}
	return below
}

// Any reports whether a range has a commit.
func (s Script) Any(r Range) bool { return len(s.List(r, "-1")) > 0 }

// Contains reports whether a commit is head or one of its ancestors.
func (s Script) Contains(head, commit string) bool {
	return head != "" && commit != "" && (head == commit || s.Works("merge-base", "--is-ancestor", commit, head))
}

// AnyRefContains reports whether a ref has a commit. With prefixes, only the refs under those count.
func (s Script) AnyRefContains(commit string, prefixes ...string) bool {
	return s.Try().Run(append([]string{"for-each-ref", "--count=1", "--contains", commit}, prefixes...)...) != ""
}

// MergeBase returns the newest commit that both have, or nothing.
func (s Script) MergeBase(a, b string) string { return s.Try().Run("merge-base", a, b) }

// Refs returns the refs under a prefix, by their names without it.
func (s Script) Refs(prefix string) map[string]string {
	refs := map[string]string{}
	for _, line := range Split(s.Feed("", "for-each-ref", "--format=%(objectname) %(refname)", prefix), "\n") {
		id, name, _ := strings.Cut(line, " ")
		refs[strings.TrimPrefix(name, prefix)] = id
	}
	return refs
}

// Split cuts output into records that each end with a separator.
func Split(output, separator string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, separator), separator)
}

// Join is the reverse of [Split].
func Join(records []string, separator string) string {
	if len(records) == 0 {
		return ""
	}
	return strings.Join(records, separator) + separator
}

// IsID reports whether a text is an object's full id, and so safe to pass to git.
func IsID(text string) bool {
	return len(text) == len(EmptyTree) && strings.Trim(text, "0123456789abcdef") == ""
}
