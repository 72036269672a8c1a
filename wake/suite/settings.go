package suite

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"github.com/bmatcuk/doublestar/v4"
)

// setting is the part of some files that says how tests are run. Nil stands for all of a file.
type setting struct {
	pattern string
	part    func(text string) []string
}

// settings may not change unseen.
var settings = []setting{
	{"**/{pytest.ini,.pytest.ini,pytest.toml,tox.ini,noxfile.py,sitecustomize.py}", nil},
	{"**/{.rspec,phpunit.xml,phpunit.xml.dist}", nil},
	{"**/{jest,vitest,playwright,cypress,ava,karma}.{config,conf,workspace}.*", nil},
	{"**/{.mocharc.*,.taprc,node.config.json,.pnpmfile.*}", nil},
	{"**/{junit-platform.properties,nextest.toml,gradlew,mvnw}", nil},
	{"**/.mvn/{maven.config,jvm.config,extensions.xml}", nil},
	{"**/conftest.py", blocks(`^(?:def pytest_|collect_ignore|pytest_plugins|\S.*\b_?exit\()`, `^\S`)},
	{"**/{pyproject.toml,setup.cfg}", blocks(`^\[+tool[.:](?:pytest|tox)`, `^\[`)},
	{"**/cargo.toml", lines(`^\s*(?:(?:auto|doc)?tests?|harness|required-features)\s*=|default-members`)},
	{"**/cargo.toml", blocks(`^(?:default-members|exclude)\s*=`, tomlKey)},
	{"**/.cargo/config{,.toml}", lines(`runner\s*=|^\s*test\s*=`)},
	// Go's ./... ends where another module begins.
	{"*/**/go.mod", lines(`^module\b`)},
	{"**/go.mod", blocks(`^ignore\b`, `^\S`)},
	{"**/vite.config.*", lines(`\btest\s*:|exclude|include|passWithNoTests`)},
	{"**/{.npmrc,.yarnrc,.yarnrc.yml,pnpm-workspace.yaml}",
		lines(`(?i)script-?shell|(?:ignore|enable)-?scripts|node-?options|yarn-?path|\bbail\b|\bfilter\b`)},
	{"**/pnpm-workspace.yaml", words(blocks(`^packages:`, yamlKey), leftOut)},
	{"**/package.json", words(workspaces, leftOut)},
	{"**/pom.xml", lines(`(?i)skip|surefire|failsafe|test\.?Failure\.?Ignore|<(?:(?:in|ex)clude|test|\w*groups)>|` +
		`testSourceDirectory|<packaging>\s*pom`)},
	{"**/*.gradle{,.kts}", lines(`ignoreFailures|[eE]nabled\s*=|onlyIf|(?:in|ex)clude(?:Tests|Tags)|useJUnit|` +
		`\btest\s*[{.]|startParameter|\bwithType[(<]Test\b|\bnamed(?:<Test>)?\(['"]test['"]`)},
}

// members list the projects of a workspace. One may be added, but the tests of one that is taken out no longer run.
var members = []setting{
	{"**/pnpm-workspace.yaml", words(blocks(`^packages:`, yamlKey), folder)},
	{"**/package.json", words(workspaces, folder)},
	{"**/cargo.toml", words(blocks(`^members\s*=`, tomlKey), folder)},
	{"**/go.work", words(blocks(`^use\b`, `^\S`), folder)},
	{"**/pom.xml", words(lines(`<module>`), `<module>[^<]*`)},
	{"**/settings.gradle{,.kts}", words(blocks(`^include`, `^[\w/]`), folder)},
}

const (
	tomlKey = `^(?:\[|[\w.-]+\s*=)`
	yamlKey = `^\w`
	folder  = `[\w.*@][\w./*@:-]*`
	leftOut = `!` + folder
)

// A project that is put into a comment is taken out.
var commentInList = regexp.MustCompile(`(?:^|\s)(?:#|//|<!--).*`)

// altersSettings reports whether a file's two texts differ in how tests are run.
func altersSettings(name string, read func(changed bool) string) bool {
	name = strings.ToLower(name)
	anyOf := func(table []setting, alters func(before, after []string) bool) bool {
		return slices.ContainsFunc(table, func(file setting) bool {
			return doublestar.MatchUnvalidated(file.pattern, name) &&
				(file.part == nil || alters(file.part(read(false)), file.part(read(true))))
		})
	}
	return anyOf(settings, func(before, after []string) bool { return !slices.Equal(before, after) }) ||
		anyOf(members, func(before, after []string) bool {
			return len(list.SortedSet(slices.Concat(before, after))) > len(list.SortedSet(after))
		})
}

// lines picks those that match.
func lines(pattern string) func(string) []string {
	matching := regexp.MustCompile(pattern)
	return func(text string) []string { return list.Only(strings.Split(text, "\n"), matching.MatchString) }
}

// blocks picks each line that matches start, with those below it up to the next that matches end.
func blocks(start, end string) func(string) []string {
	starts, ends := regexp.MustCompile(start), regexp.MustCompile(end)
	return func(text string) (picked []string) {
		inside := false
		for line := range strings.SplitSeq(text, "\n") {
			if inside = starts.MatchString(line) || inside && !ends.MatchString(line); inside && line != "" {
				picked = append(picked, line)
			}
		}
		return picked
	}
}

// words picks what matches in a part, outside its comments.
func words(part func(string) []string, pattern string) func(string) []string {
	word := regexp.MustCompile(pattern)
	return func(text string) (picked []string) {
		for _, line := range part(text) {
			picked = append(picked, word.FindAllString(commentInList.ReplaceAllString(line, ""), -1)...)
		}
		return picked
	}
}

func workspaces(text string) []string { return []string{string(readPackage(text).Workspaces)} }
