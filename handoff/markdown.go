package handoff

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/wake/prose"
)

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$]")
	// What would start a heading or a list, were the text to start a line.
	blockStart = regexp.MustCompile(`^(\d*)([#+.)-])`)
	// A word joiner is invisible, and keeps GitHub from making a mention or a link.
	magic = strings.NewReplacer("@", "@&#8288;", "://", ":&#8288;//", "::", ":&#8288;:", "www.", "www&#8288;.")
)

// Literal escapes somebody's text, so that it shows as it is and notifies nobody.
func Literal(text string) string {
	text = markup.ReplaceAllString(prose.OneLine(text), `\$0`)
	return magic.Replace(blockStart.ReplaceAllString(text, `$1\$2`))
}

// inline keeps a fact on its line and out of the markup, and is lighter than
// [Literal] because agents read it too.
func inline(text string) string {
	return strings.NewReplacer(`\`, `\\`, "<", `\<`, "`", "\\`", "[", `\[`, "|", `\|`, "*",
		`\*`).Replace(prose.OneLine(text))
}

// Quote sets somebody's lines off, so that none is a heading or a marker of the page.
func Quote(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if lines[i] = ">"; line != "" {
			lines[i] += " " + line
		}
	}
	return strings.Join(lines, "\n")
}

// code shows a command so that it can be copied.
func code(text string) string {
	return "`" + strings.NewReplacer("`", "'", "|", `\|`).Replace(prose.OneLine(text)) + "`"
}

func clock(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// table takes cells that are Markdown already. With no rows it gives the other text.
func table[T any](header string, rows []T, cells func(T) []string, otherwise string) string {
	if len(rows) == 0 {
		return otherwise
	}
	lines := []string{"| " + header + " |", strings.Repeat("|---", strings.Count(header, "|")+1) + "|"}
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(cells(row), " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

// blocks joins the parts of a document that are not empty.
func blocks(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n\n")
}

// headed gives a block a heading, unless it is empty.
func headed(heading, block string) string {
	if block == "" {
		return ""
	}
	return blocks(heading, block)
}
