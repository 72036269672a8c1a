package suite

import (
	"regexp"
	"strings"
)

var (
	// What switches a test off, or all others, in the usual runners.
	skipMark = regexp.MustCompile(`\b(?:t|b|tb|T\(\))\.Skip|^//go:build ignore|` +
		`^\s*(?:xit|xtest|xdescribe|fdescribe)[( ]|^\s*fit[( ]['"\x60]|` +
		`\.(?:skip|only|todo)\(['"\x60].*['"\x60], *(?:async|function|\(|\{|\w+ *=>)|` +
		`\b(?:it|test|describe|context|suite|specify|pytest|unittest|this|t|ctx)(?:\.\w+)*\.(?:skip|only|todo|fixme)\b|` +
		`\b(?:skipTest|skipIf|skipif|skipUnless|xfail|expectedFailure|markTestSkipped)\b|@(?:skip|Disabled|Ignore)\b|` +
		`#\[ignore\b|\[Ignore\b|\bskip: *(?:true|['"])|^\s*(?:skip|pending) *(?:$|[('";]|if |unless )`)
	earlyExit = regexp.MustCompile(`^\s*(?:exit 0|return)\s*;?\s*(?:$|#|//)`)
	testStart = regexp.MustCompile(`\bfunc (?:Test|Benchmark|Fuzz)|\bdef test|^\s*[xf]?(?:it|test|describe)(?:\.\w+)*[( ]['"\x60]|` +
		`@[Tt]est\b|#\[test\]`)
	assertion = regexp.MustCompile(`(?i)assert|\bexpect\b|\bshould\b|\brequire\.|\bt\.(?:fatal|error|fail)`)
	comment   = regexp.MustCompile(`^\s*(?://|#\s|/\*|\*\s)`)
)

// Weakening is what a change takes from tests that were there. Running them cannot show it while they still pass.
type Weakening struct {
	Skips        bool // it switches one off
	FewerAsserts bool
}

// tally counts the lines of one side of a hunk.
type tally struct{ lines, skips, exits, starts, asserts int }

func (t *tally) add(line string) {
	count := func(to *int, pattern *regexp.Regexp) {
		if pattern.MatchString(line) {
			*to++
		}
	}
	if strings.TrimSpace(line) == "" || comment.MatchString(line) && !strings.HasPrefix(line, "//go:") {
		return
	}
	t.lines++
	count(&t.skips, skipMark)
	count(&t.exits, earlyExit)
	count(&t.starts, testStart)
	count(&t.asserts, assertion)
}

// Weakens reads a patch of tests that has no lines of context. A new test may well skip itself, and an assertion may
// move to another file.
func Weakens(patch string) (found Weakening) {
	var added, removed tally
	var gained int
	var newFile, inHunk bool
	endHunk := func() {
		skips := added.skips > removed.skips && added.starts <= removed.starts
		exits := added == tally{lines: 1, exits: 1} && removed.lines == 0
		found.Skips = found.Skips || !newFile && (skips || exits)
		gained, added, removed = gained+added.asserts-removed.asserts, tally{}, tally{}
	}
	for line := range strings.Lines(patch) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case strings.HasPrefix(line, "diff "):
			endHunk()
			newFile, inHunk = false, false
		case strings.HasPrefix(line, "@@"):
			endHunk()
			inHunk = true
		case !inHunk:
			newFile = newFile || strings.HasPrefix(line, "new file")
		case strings.HasPrefix(line, "+"):
			added.add(line[1:])
		case strings.HasPrefix(line, "-"):
			removed.add(line[1:])
		}
	}
	endHunk()
	found.FewerAsserts = gained < 0
	return found
}
