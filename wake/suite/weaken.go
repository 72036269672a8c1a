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
		`#\[ignore\b|\[Ignore\b|\b(?:__test__ *= *False|importorskip)|` +
		`(?:^\s*|['"\x60], *\{.*)\b(?:skip|todo): *(?:true|['"]\D)|^\s*(?:skip|pending) *(?:$|[('";]|if |unless )`)
	earlyExit = regexp.MustCompile(`^\s*(?:exit 0|return)\s*;?\s*(?:$|#|//)`)
	testStart = regexp.MustCompile(`\bfunc (?:Test|Benchmark|Fuzz)|\bdef test|^\s*[xf]?(?:it|test|describe)(?:\.\w+)*[( ]['"\x60]|` +
		`@[Tt]est\b|#\[test\]`)
	assertion = regexp.MustCompile(`(?i)assert|\bexpect\b|\bshould\b|\brequire\.|\bt\.(?:fatal|error|fail)`)
	comment   = regexp.MustCompile(`^\s*(?://|#\s|/\*|\*\s)`)

	// A decorator's mark is about the test below it.
	decorator = regexp.MustCompile(`^\s*(?:@|#?\[)`)

	// These take effect for all tests of a folder or a process.
	sharedHook = regexp.MustCompile(`\bfunc (?:TestMain|init)\(|\b(?:os|sys|process|System|syscall)\.(?:_?exit|Exit)\b|` +
		`\b(?:it|test|describe)\b[.\w]*\.only\b|^fdescribe\(|\bthis\.skip\(|^\w+(?:\.\w+)+ *= |^setattr\(`)
	ownAffair = regexp.MustCompile(`\bexit\([\w.]*main\(|^(?:module\.)?exports\b`)
	autouse   = regexp.MustCompile(`\bautouse *= *True`)
	// These go on to skip the others, or to ignore how they end.
	silentMain    = regexp.MustCompile(`(?sm)^func TestMain\((?:[^\n]|\n[^}])*\bos\.Exit\(0\)`)
	silentFixture = regexp.MustCompile(`\b(?:skip|xfail)\(`)
)

// Weakening is what a change takes from tests that were there. Running them cannot show it while they still pass.
type Weakening struct {
	Skips bool // it switches one off
	Fewer bool // it leaves fewer tests or assertions
	// Reaches means that it adds something which runs around other files' tests, and so could hide their failure.
	Reaches bool
}

// tally counts the lines of one side of a hunk.
type tally struct {
	lines, skips, exits, starts, asserts, hooks int
	endsInSkip                                  bool // and so skips a test that follows the hunk
}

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
	if !ownAffair.MatchString(line) {
		count(&t.hooks, sharedHook)
	}
	t.endsInSkip = decorator.MatchString(line) && (t.endsInSkip || skipMark.MatchString(line))
}

// hunk is one run of changed lines.
type hunk struct {
	file           string
	isNew          bool // the whole file is
	added, removed tally
	text           strings.Builder // what is added
}

func (h *hunk) skips() bool {
	marks := h.added.skips > h.removed.skips && (h.added.starts <= h.removed.starts || h.added.endsInSkip)
	exits := h.added == tally{lines: 1, exits: 1} && h.removed.lines == 0
	return !h.isNew && (marks || exits) || silentMain.MatchString(h.text.String()) ||
		h.addsSharedFixture() && silentFixture.MatchString(h.text.String())
}

func (h *hunk) addsSharedFixture() bool {
	return strings.HasSuffix(h.file, "/conftest.py") && autouse.MatchString(h.text.String())
}

// hunks reads a patch that has no lines of context.
func hunks(patch string) (all []*hunk) {
	var file string
	var isNew, inHunk bool
	for line := range strings.Lines(patch) {
		switch line = strings.TrimRight(line, "\r\n"); {
		case strings.HasPrefix(line, "diff "):
			file, isNew, inHunk = strings.TrimSuffix(line, `"`), false, false
		case strings.HasPrefix(line, "@@"):
			all, inHunk = append(all, &hunk{file: file, isNew: isNew}), true
		case !inHunk:
			isNew = isNew || strings.HasPrefix(line, "new file")
		case strings.HasPrefix(line, "+"):
			all[len(all)-1].added.add(line[1:])
			all[len(all)-1].text.WriteString(line[1:] + "\n")
		case strings.HasPrefix(line, "-"):
			all[len(all)-1].removed.add(line[1:])
		}
	}
	return all
}

// Weakens reads such a patch of tests. A new test may well skip itself, and a test or an assertion may move to
// another file.
func Weakens(patch string) (found Weakening) {
	var tests, asserts int
	for _, h := range hunks(patch) {
		tests, asserts = tests+h.added.starts-h.removed.starts, asserts+h.added.asserts-h.removed.asserts
		found.Skips = found.Skips || h.skips()
		found.Reaches = found.Reaches || h.added.hooks > 0 || h.addsSharedFixture() ||
			strings.Contains(h.file, "/__mocks__/")
	}
	found.Fewer = tests < 0 || asserts < 0
	return found
}
