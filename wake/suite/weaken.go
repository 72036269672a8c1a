package suite

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// SourceWithTests is how the names end of the source files in which tests usually stand beside the code.
const SourceWithTests = ".rs"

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
		`@(?:Parameterized|Repeated)?[Tt]est\b|#\[(?:\w+::|rs)?test\b`)
	function  = regexp.MustCompile(`^\s*(?:func|def|async def) (\w+)`)
	assertion = regexp.MustCompile(`(?i)assert|\bexpect\b|\bshould\b|\brequire\.|\bt\.(?:fatal|error|fail)`)
	comment   = regexp.MustCompile(`^\s*(?://|#\s|/\*|\*\s)`)

	renamed     = regexp.MustCompile(`(?m)^rename from "?(.*?)"?\nrename to "?(.*?)"?$`)
	noAttribute = regexp.MustCompile(`(?m)^[+-][ \t]*[^#\s].*\n`)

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
	Fewer bool // it removes a test, or leaves fewer assertions
	// Reaches means that it adds something which runs around other files' tests, and so could hide their failure.
	Reaches bool
}

// tally counts the lines of one side of a hunk.
type tally struct {
	skips, exits, starts, asserts, hooks int
	endsInSkip                           bool     // and so skips a test that follows the hunk
	marks                                int      // of the starts, those that are decorators
	tests, helpers                       []string // the names of functions
	body                                 []string // the lines that start no test
}

func (t *tally) lines() int { return t.starts + len(t.body) }

func (t *tally) add(line string) {
	count := func(to *int, pattern *regexp.Regexp) {
		if pattern.MatchString(line) {
			*to++
		}
	}
	if strings.TrimSpace(line) == "" || comment.MatchString(line) && !strings.HasPrefix(line, "//go:") {
		return
	}
	count(&t.skips, skipMark)
	count(&t.exits, earlyExit)
	names := &t.helpers
	if testStart.MatchString(line) {
		t.starts, names = t.starts+1, &t.tests
		count(&t.marks, decorator)
	} else {
		t.body = append(t.body, strings.TrimSpace(line))
	}
	if name := function.FindStringSubmatch(line); name != nil {
		*names = append(*names, name[1])
	}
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
	exits := h.added.lines() == 1 && h.added.exits == 1 && h.removed.lines() == 0
	return !h.isNew && (marks || exits) || silentMain.MatchString(h.text.String()) ||
		h.addsSharedFixture() && silentFixture.MatchString(h.text.String())
}

// hidesTest reports whether a test's body stays, under a name or without a mark by which no runner finds it.
func (h *hunk) hidesTest(patch string) bool {
	if len(h.removed.body) > 0 || h.removed.starts == 0 {
		return false
	}
	lost := h.removed.starts > h.added.starts
	if len(h.removed.tests) == 0 {
		return lost && h.removed.marks > 0
	}
	// A new test next to it makes up the count, but then its name is usually still there.
	return slices.ContainsFunc(h.added.helpers, func(name string) bool {
		isCalled := strings.Count(patch, name) > 1 // it has become a helper
		return !isCalled && (lost || strings.Contains(strings.ToLower(name), strings.ToLower(h.removed.tests[0])))
	})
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
// another file, but a new test makes up for no old one.
func Weakens(patch string) (found Weakening) {
	var tests, asserts int
	all, added := hunks(patch), map[string]bool{}
	for _, h := range all {
		tests, asserts = tests+h.added.starts-h.removed.starts, asserts+h.added.asserts-h.removed.asserts
		found.Skips = found.Skips || h.skips() || h.hidesTest(patch)
		found.Reaches = found.Reaches || h.added.hooks > 0 || h.addsSharedFixture() ||
			strings.Contains(h.file, "/__mocks__/")
		for _, line := range h.added.body {
			added[line] = true
		}
	}
	found.Fewer = tests < 0 || asserts < 0 || hidesFile(patch) || slices.ContainsFunc(all, func(h *hunk) bool {
		return h.removed.starts > h.added.starts &&
			slices.ContainsFunc(h.removed.body, func(line string) bool { return !added[line] })
	})
	return found
}

// hidesFile reports whether a patch takes from a file the name by which a runner finds it.
func hidesFile(patch string) bool {
	return slices.ContainsFunc(renamed.FindAllStringSubmatch(patch, -1), func(names []string) bool {
		from, to := path.Base(names[1]), path.Base(names[2])
		return (Suite{}).IsTest(from) && (!(Suite{}).IsTest(to) || strings.HasPrefix(to, from+"."))
	})
}

// WeakensInSource reads such a patch of [SourceWithTests]. Only the attributes there tell tests from code.
func WeakensInSource(patch string) (found Weakening) {
	var tests int
	for _, h := range hunks(noAttribute.ReplaceAllString(patch, "")) {
		found.Skips = found.Skips || h.added.starts == 0 && h.added.skips > h.removed.skips
		tests += h.added.starts - h.removed.starts
	}
	found.Fewer = tests < 0
	return found
}
