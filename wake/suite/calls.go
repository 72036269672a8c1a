package suite

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"mvdan.cc/sh/v3/syntax"
)

// No more scripts and targets than this are followed, as each is read and parsed.
const maxCalls = 200

// calls is what the commands run, directly or through each other, as the base has it. A change that makes them
// run anything else has to change one of these first.
type calls struct {
	Suite
	files     map[string]bool // scripts
	scripts   map[string]bool // of package.json
	targets   map[string]bool // of a Makefile; the default one is ""
	makefiles map[string]bool // those that a command names
}

func (s Suite) follow() calls {
	c := calls{s, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, line := range slices.Concat(s.Commands.Setup, s.Commands.Verify) {
		c.shell(line, ".", true)
	}
	return c
}

// isNew adds a name to a set, and reports whether it is to be followed.
func (c calls) isNew(set map[string]bool, name string) bool {
	fresh := !set[name] && len(c.files)+len(c.scripts)+len(c.targets) < maxCalls
	set[name] = true
	return fresh
}

// shell follows the commands of a text that runs in a folder. Direct means that no script lies between.
func (c calls) shell(text, dir string, direct bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return // it is no shell script, and is only compared whole
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, is := node.(*syntax.CallExpr); is && len(call.Args) > 0 {
			words := list.Map(call.Args, plainWord)
			if words[0] == "cd" && len(words) == 2 {
				dir = path.Join(dir, words[1])
			}
			c.command(words, dir, direct)
		}
		return true
	})
}

// plainWord returns a word without its quotes. What the shell would expand counts as the current folder, as in
// "$ROOT/run.sh".
func plainWord(word *syntax.Word) string { return plainParts(word.Parts) }

func plainParts(parts []syntax.WordPart) (text string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += plainParts(part.Parts)
		default:
			text = "."
		}
	}
	return text
}

var (
	shells       = regexp.MustCompile(`^(?:(?:ba|da|z|k)?sh|source|\.)$`)
	interpreters = regexp.MustCompile(`^(?:python[\d.]*|node|ruby|perl|php|tsx|ts-node|pwsh)$`)
	wrappers     = regexp.MustCompile(`^(?:env|exec|time|timeout|nice|xvfb-run|npx|uv|poetry|pipenv|bundle|run|cross-env)$`)
	// With such a flag, a program checks a file's syntax and does not run it.
	onlyParses = regexp.MustCompile(`^(?:(?:ba|da|z|k)?sh -n|node (?:--check|-c)|(?:ruby|perl) -w?cw?|php -l)$`)
)

func (c calls) command(words []string, dir string, direct bool) {
	program, arguments := path.Base(words[0]), words[1:]
	plain := list.Without(arguments, func(word string) bool {
		return word == "" || strings.HasPrefix(word, "-") || strings.Contains(word, "=") ||
			word[0] >= '0' && word[0] <= '9'
	})
	switch {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program):
		c.packageScripts(plain, dir)
	case program == "make" || program == "gmake":
		c.make(arguments, dir)
	case strings.Contains(words[0], "/") && !path.IsAbs(words[0]) && !interpreters.MatchString(program):
		c.script(words[0], dir, direct)
	case len(plain) == 0 || onlyParses.MatchString(program+" "+arguments[0]):
	case shells.MatchString(program) && slices.ContainsFunc(arguments, isCommandFlag):
		c.shell(arguments[min(slices.IndexFunc(arguments, isCommandFlag)+1, len(arguments)-1)], dir, direct)
	case shells.MatchString(program):
		c.script(plain[0], dir, direct)
	case interpreters.MatchString(program):
		// A file of tests that is run by name is judged as a test, like one that a runner finds.
		if !slices.Contains(arguments, "-m") {
			c.script(plain[0], dir, direct && !c.IsTest(path.Base(plain[0])))
		}
	case wrappers.MatchString(program):
		c.command(arguments[slices.Index(arguments, plain[0]):], dir, direct)
	}
}

func isCommandFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.HasSuffix(word, "c")
}

// script notes a file that is run. One that another script runs is a test, if it is named like one.
func (c calls) script(name, dir string, direct bool) {
	name = path.Join(dir, name)
	if !direct && c.IsTest(name) && !strings.Contains(path.Base(name), "run") || !c.isNew(c.files, name) {
		return
	}
	if text := c.Read(name, false); strings.HasPrefix(text, "#!") || strings.HasSuffix(name, "sh") {
		c.shell(text, dir, false)
		c.shell(text, path.Dir(name), false) // many scripts find the next by their own folder
	}
}

// packageScripts takes every word for a script's name, which also covers each manager's flags and short forms.
func (c calls) packageScripts(words []string, dir string) {
	if len(words) == 0 || slices.Contains([]string{"ci", "install", "i"}, words[0]) {
		words = []string{"install", "prepare"}
	} else if words[0] == "t" {
		words = []string{"test"}
	}
	scripts := readPackage(c.Read(path.Join(dir, "package.json"), false)).Scripts
	for _, word := range words {
		for _, name := range []string{"pre" + word, word, "post" + word} {
			if c.isNew(c.scripts, name) {
				c.shell(scripts[name], dir, true)
			}
		}
	}
}

func (c calls) make(arguments []string, dir string) {
	var targets []string
	files := makefileNames
	for i := 0; i < len(arguments); i++ {
		switch word, more := arguments[i], i+1 < len(arguments); {
		case word == "-C" && more:
			i, dir = i+1, path.Join(dir, arguments[i+1])
		case word == "-f" && more:
			i, files = i+1, []string{arguments[i+1]}
		case !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			targets = append(targets, word)
		}
	}
	if targets == nil {
		targets = []string{""}
	}
	fresh := list.Only(targets, func(target string) bool { return c.isNew(c.targets, target) })
	for _, name := range files {
		c.makefiles[path.Join(dir, name)] = true
		if len(fresh) > 0 {
			for _, line := range recipes(makeLines(c.Read(path.Join(dir, name), false), fresh)) {
				c.shell(line, dir, true)
			}
		}
	}
}
