package suite

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
)

var (
	makefileNames = []string{"GNUmakefile", "makefile", "Makefile"}
	makeRule      = regexp.MustCompile(`^([^\t#:=][^#:=]*)::?($|[^=].*)`)
	makeVariable  = regexp.MustCompile(`^(?:export |override )*\s*([\w.]+)\s*[:?+!]*=`)
	makeReference = regexp.MustCompile(`\$[({](\w+)`)
)

// makeLines returns the lines of a Makefile that bear on some targets: their rules, those of their prerequisites, the
// variables that these use, and whatever is neither a rule nor a variable.
func makeLines(text string, targets []string) (lines []string) {
	named, wanted := map[string][]string{}, slices.Concat(targets, []string{
		".IGNORE", ".DEFAULT", ".ONESHELL", ".DEFAULT_GOAL", ".SHELLFLAGS", "SHELL", "MAKEFLAGS", "PATH", "%",
	})
	var owners []string
	for line := range strings.Lines(strings.NewReplacer("\r", "", "\\\r\n", " ", "\\\n", " ").Replace(text)) {
		line = strings.TrimRight(line, " \t\n")
		switch variable, rule := makeVariable.FindStringSubmatch(line), makeRule.FindStringSubmatch(line); {
		case line == "" || strings.HasPrefix(strings.TrimSpace(line), "#"):
			continue
		case line[0] == '\t':
		case variable != nil && !strings.HasPrefix(line, "export"):
			owners = variable[1:]
		case rule != nil && variable == nil:
			if owners = strings.Fields(rule[1]); named[""] == nil && line[0] != '.' {
				named[""] = []string{": " + rule[1]}
			}
		default:
			owners, lines = nil, append(lines, line)
		}
		for _, owner := range owners {
			named[owner] = append(named[owner], line)
		}
	}
	for i := 0; i < len(wanted); i++ {
		found := named[wanted[i]]
		delete(named, wanted[i])
		for _, line := range found {
			lines = append(lines, line)
			if _, rest, _ := strings.Cut(line, ":"); line[0] != '\t' {
				wanted = append(wanted, strings.Fields(rest)...)
			}
			for _, reference := range makeReference.FindAllStringSubmatch(line, -1) {
				wanted = append(wanted, reference[1])
			}
		}
	}
	return lines
}

// recipes returns the shell's lines among those of a Makefile.
func recipes(lines []string) []string {
	return list.Map(list.Only(lines, func(line string) bool { return line[0] == '\t' }), func(line string) string {
		return strings.ReplaceAll(strings.TrimLeft(line, "\t@-+"), "$(MAKE)", "make")
	})
}
