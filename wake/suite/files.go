package suite

import (
	"path"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
	"github.com/bmatcuk/doublestar/v4"
)

const (
	testFolders = "**/{test,tests,spec,__tests__,__snapshots__,__mocks__,testdata,e2e,cypress}/**"
	markup      = "**/*.{md,mdx,markdown,rst,adoc}"
)

// UsualTests are the files that count as tests in every repository. Case matters only in the names of classes.
var UsualTests = []string{
	testFolders,
	"**/*{_test,_tests,_spec,-test,-spec,.test,.tests,.spec,.cy}.*", "**/{test_,test-}*.*", "**/{test,tests}.*",
	"**/conftest.py", "**/*.{bats,feature,snap}",
}

var (
	testClasses = []string{"**/*{Test,Tests,IT,Spec}.{java,kt,scala,groovy,cs,php,swift}", "**/*.{Test,Tests}/**"}
	docs        = []string{
		markup,
		"**/{readme,license,licence,copying,notice,authors,changelog,changes}{,.txt}",
		"{doc,docs}/**/*.{txt,html,png,jpg,jpeg,gif,svg,webp,pdf}",
	}
	dependencies = []string{
		"**/{go.mod,go.sum}",
		"**/{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,yarn.lock,bun.lock,bun.lockb}",
		"**/{requirements*.txt,requirements/*.txt,pyproject.toml,setup.py,pipfile,pipfile.lock,poetry.lock,uv.lock}",
		"**/{cargo.toml,cargo.lock,pom.xml,build.gradle,build.gradle.kts,libs.versions.toml,gradle.lockfile}",
		"**/{gemfile,gemfile.lock,*.gemspec,composer.json,composer.lock,mix.exs,mix.lock,packages.lock.json}",
		"vendor/**",
	}
)

// Suite is the tests of one repository.
type Suite struct {
	Commands model.Commands
	Patterns []string // besides the usual ones
	// Read returns the text of a file in the base or in the change, and nothing if it is not there.
	Read func(path string, changed bool) string
}

// Change is the paths that a change touches, by what they are. Docs are in none of the lists.
type Change struct {
	Tests map[string]bool
	// Runner has the files in which it changes how tests are run. One of those may be a test or code too.
	Runner             map[string]bool
	Code, Dependencies bool
}

// Sort says what each of a change's paths is.
func (s Suite) Sort(paths []string) Change {
	calls, change := s.follow(), Change{Tests: map[string]bool{}, Runner: map[string]bool{}}
	for _, name := range paths {
		isRunner := s.altersRunner(name, calls)
		if isRunner {
			change.Runner[name] = true
		}
		switch lower := strings.ToLower(name); {
		case s.IsTest(name):
			change.Tests[name] = true
		case matches(dependencies, lower):
			change.Code, change.Dependencies = true, change.Dependencies || !s.onlyScriptsDiffer(name)
		case !matches(docs, lower) && !isRunner:
			change.Code = true
		}
	}
	return change
}

// IsDoc reports whether a path is documentation in any repository.
func IsDoc(name string) bool { return matches(docs, strings.ToLower(name)) && !(Suite{}).IsTest(name) }

// IsTest reports whether a path is a test, or data that belongs to one.
func (s Suite) IsTest(name string) bool {
	lower := strings.ToLower(name)
	usual := UsualTests
	if matches([]string{markup}, lower) {
		usual = []string{testFolders} // api-spec.md is no test, but testdata/in.md belongs to one
	}
	return matches(usual, lower) && path.Base(lower) != "readme.md" || matches(testClasses, name) ||
		slices.ContainsFunc(s.Patterns, func(pattern string) bool {
			return matches([]string{strings.ToLower(pattern), strings.ToLower(pattern) + "/**"}, lower)
		})
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name)
	})
}
