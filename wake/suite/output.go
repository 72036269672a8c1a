package suite

import "regexp"

// The runners' own words for having found no tests, and for having run some.
var (
	ranNone = regexp.MustCompile(`(?im)\[no test files\]|\[no tests to run\]|\bno tests (?:ran|found|to run|were found)\b|` +
		`no test files found|^\W*tests 0$|^\s*0 passing\b|^ran 0 tests\b|^running 0 tests$|^1\.\.0\b|` +
		`^0 examples\b|:test NO-SOURCE|\btests run: 0\b|no test specified|\bcollected 0 items`)
	ranSome = regexp.MustCompile(`(?im)^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?:\s+coverage:.*)?$|^--- (?:PASS|FAIL)|` +
		`\b[1-9]\d* (?:passed|passing|failed|failing|examples?)\b|^\W*(?:tests|pass) [1-9]|^(?:ran|running) [1-9]\d* tests?\b|` +
		`^1\.\.[1-9]|\btests run: [1-9]|^> Task \S*:test$`)
)

// FoundNoTests reports whether the output of all commands shows that there was no test to run.
// Output in any other words is taken at its exit status.
func FoundNoTests(output string) bool {
	return ranNone.MatchString(output) && !ranSome.MatchString(output)
}

// These runners fail when they find no tests. Go's words are not among them, as it says them beside a build error.
var failsForNone = regexp.MustCompile(`(?im)^\W*no tests ran in |^no tests found, exiting|^no test files found, exiting|` +
	`^NO TESTS RAN$|^Error: No test files found`)

// OnlyFoundNoTests reports whether that is all that a failed command has to say.
func OnlyFoundNoTests(output string) bool {
	return failsForNone.MatchString(output) && !ranSome.MatchString(output)
}
