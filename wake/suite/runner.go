package suite

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"github.com/bmatcuk/doublestar/v4"
)

// settings are the files that say how tests are run, with the part of each that does. Nil stands for all of it.
var settings = []struct {
	pattern string
	part    func(text string) []string
}{
	{"**/{pytest.ini,.pytest.ini,pytest.toml,tox.ini,noxfile.py,sitecustomize.py}", nil},
	{"**/{.rspec,phpunit.xml,phpunit.xml.dist}", nil},
	{"**/{jest,vitest,playwright,cypress,ava,karma}.{config,conf,workspace}.*", nil},
	{"**/{.mocharc.*,.taprc,node.config.json}", nil},
	{"**/{junit-platform.properties,nextest.toml,.mvn/maven.config,gradlew,mvnw}", nil},
	{"**/conftest.py", blocks(`(?m)^(?:def pytest_|collect_ignore|pytest_plugins|\S.*\b_?exit\()`, `(?m)^\S`)},
	{"**/{pyproject.toml,setup.cfg}", blocks(`(?m)^\[+tool[.:](?:pytest|tox)`, `(?m)^\[`)},
	{"**/cargo.toml", lines(`^\s*(?:auto|doc)?tests?\s*=|^\s*harness\s*=|default-members`)},
	{"**/.cargo/config{,.toml}", lines(`runner\s*=|^\s*test\s*=`)},
	{"**/vite.config.*", lines(`\btest\s*:|exclude|include|passWithNoTests`)},
	{"**/.npmrc", lines(`script-shell|ignore-scripts|node-options`)},
	{"**/pom.xml", lines(`(?i)skip|surefire|failsafe|testFailureIgnore|<(?:in|ex)clude>|testSourceDirectory`)},
	{"**/build.gradle{,.kts}", lines(`ignoreFailures|[eE]nabled\s*=|onlyIf|(?:in|ex)clude(?:Tests|Tags)|useJUnit|\btest\s*[{.]`)},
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

// altersRunner reports whether a change to a file changes how tests are run.
func (s Suite) altersRunner(name string, called calls) bool {
	differs := func(part func(string) []string) bool {
		read := func(changed bool) []string { return part(strings.ReplaceAll(s.Read(name, changed), "\r", "")) }
		return !slices.Equal(read(false), read(true))
	}
	switch base := path.Base(name); {
	case called.files[name]:
		return true
	case base == "package.json":
		return differs(func(text string) []string { return readPackage(text).parts(called.scripts) })
	case called.makefiles[name] || len(called.targets) > 0 && path.Ext(base) == ".mk":
		targets := slices.Sorted(maps.Keys(called.targets))
		return differs(func(text string) []string { return makeLines(text, targets) })
	}
	for _, file := range settings {
		if doublestar.MatchUnvalidated(file.pattern, strings.ToLower(name)) {
			return file.part == nil || differs(file.part)
		}
	}
	return false
}

// nodePackage is what a package.json says about running tests.
type nodePackage struct {
	Scripts                  map[string]string
	Jest, Mocha, Ava, Config json.RawMessage
}

func readPackage(text string) (p nodePackage) {
	// A struct would also take Scripts, which npm does not.
	var exact map[string]json.RawMessage
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &exact) // what npm cannot read runs nothing
	_ = json.Unmarshal(exact["scripts"], &p.Scripts)
	p.Jest, p.Mocha, p.Ava, p.Config = exact["jest"], exact["mocha"], exact["ava"], exact["config"]
	return p
}

// parts returns the scripts that are called, and the runners' settings without their spacing.
func (p nodePackage) parts(called map[string]bool) (parts []string) {
	for _, name := range slices.Sorted(maps.Keys(called)) {
		parts = append(parts, p.Scripts[name])
	}
	for _, settings := range []json.RawMessage{p.Jest, p.Mocha, p.Ava, p.Config} {
		parts = append(parts, strings.Join(strings.Fields(string(settings)), ""))
	}
	return parts
}

// onlyScriptsDiffer reports whether a file is a package.json that is the same but for its scripts.
func (s Suite) onlyScriptsDiffer(name string) bool {
	rest := func(changed bool) (keys map[string]json.RawMessage) {
		_ = json.Unmarshal([]byte(s.Read(name, changed)), &keys) // what cannot be read differs
		delete(keys, "scripts")
		return keys
	}
	return path.Base(name) == "package.json" && rest(true) != nil && reflect.DeepEqual(rest(false), rest(true))
}
