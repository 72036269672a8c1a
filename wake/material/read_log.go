package material

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/prose"
)

const (
	maxExcerptBytes = 6000
	maxLogLineBytes = 400
	lastLogLines    = 20
	// So many lines are kept around one that tells of a failure.
	linesBefore, linesAfter = 2, 6
	// The first failure is followed further, as some runners give what was expected only after other details.
	linesAfterFirst = 24
)

var (
	logTime   = regexp.MustCompile(`^\x{feff}?\d{4}-\d\d-\d\dT[\d:.]+Z ?`)
	logColour = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)`)
	// A passing test may have "error" in its name or its log, so what a runner itself marks as failed comes first.
	failedTest = regexp.MustCompile(`^\W*(?:--- FAIL|FAIL(?:ED)?\b|not ok\b|panic:|Traceback|\w*AssertionError)|` +
		`^\s*(?:[✗✕✖●]|E  )|\bpanicked at\b|^\S+:\d+:\d+: |^\S+ > .* FAILED$`)
	passedTest = regexp.MustCompile(`^\s*(?:ok\b|[✓✔]|--- PASS|=== RUN|# Subtest:)|(?:\.\.\. ok|\bPASSED(?:\s+\[.*)?)$`)
	// Java repeats the options that it was given for its confinement.
	javaOptions = regexp.MustCompile(`(?m)^Picked up JAVA_TOOL_OPTIONS: .*\n`)
	failureLine = regexp.MustCompile(
		`\b(?:FAIL(?:ED|URE)?|[Ff]ailed|\w*Error|error|ERROR|ERR!|[Ff]atal|panic(?:ked)?|` +
			`Traceback|not ok)\b`)
)

// LogExcerpt returns the part of a job's log that tells why it failed: of the
// step that failed, its command, the first failures and the last lines.
func LogExcerpt(log string) string {
	lines := strings.Split(strings.TrimSpace(javaOptions.ReplaceAllString(markdown.LineEnds.Replace(log), "")), "\n")
	for i, line := range lines {
		lines[i] = line[len(logTime.FindString(line)):]
	}
	lines = failedStep(lines)
	kept, room := map[int]string{}, maxExcerptBytes
	clean := func(i int) string {
		line, _ := prose.WithoutInvisible(logColour.ReplaceAllString(prose.Cut(lines[i], 4*maxLogLineBytes), ""))
		return prose.Cut(line, maxLogLineBytes)
	}
	keep := func(i int) {
		if _, has := kept[i]; !has && 0 <= i && i < len(lines) && len(clean(i)) < room {
			kept[i] = clean(i)
			room -= len(kept[i]) + 1
		}
	}
	keep(0)
	for i := len(lines) - 1; i >= max(0, len(lines)-lastLogLines) && room > maxExcerptBytes/2; i-- {
		keep(i)
	}
	passed := func(i int) bool { return passedTest.MatchString(clean(i)) }
	followed := linesAfterFirst
	for _, pattern := range []*regexp.Regexp{failedTest, failureLine} {
		for i := 0; i < len(lines) && room > maxLogLineBytes; i++ {
			if len(lines) > 4*lastLogLines && (lines[i] == "" || !pattern.MatchString(clean(i)) || passed(i)) {
				continue
			}
			for near := i - linesBefore; near <= i+linesAfter; near++ {
				keep(near)
			}
			for near := i + 1; near <= i+followed && near < len(lines) && !passed(near); near++ {
				keep(near)
			}
			followed = 0
		}
	}
	return joinKept(kept)
}

// failedStep drops the steps before the first error, and the cleaning up after it.
func failedStep(lines []string) []string {
	startsStep := func(line string) bool {
		return strings.HasPrefix(line, "##[group]Run ") || line == "Post job cleanup."
	}
	failed := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "##[error]") })
	if failed < 0 {
		return lines
	}
	if next := slices.IndexFunc(lines[failed:], startsStep); next >= 0 {
		lines = lines[:failed+next]
	}
	for failed > 0 && !startsStep(lines[failed]) {
		failed--
	}
	return lines[failed:]
}

// joinKept lists lines by their numbers, and says where some are missing between them.
func joinKept(kept map[int]string) string {
	var excerpt []string
	next := 0
	for _, i := range slices.Sorted(maps.Keys(kept)) {
		if i > next {
			excerpt = append(excerpt, "["+prose.Plural(i-next, "line")+" left out]")
		}
		excerpt, next = append(excerpt, kept[i]), i+1
	}
	return strings.Join(excerpt, "\n")
}
