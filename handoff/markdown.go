package handoff

import (
	"regexp"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$]")
	// What would start a heading or a list, were the text to start a line.
	blockStart = regexp.MustCompile(`^(\d*)([#+.)-])`)
	// A word joiner is invisible, and keeps GitHub from making a mention or a link.
	unlinker = strings.NewReplacer("@", "@&#8288;", "://", ":&#8288;//", "::", ":&#8288;:", "www.", "www&#8288;.")
)

// Literal escapes somebody's text, so that it shows as it is and notifies nobody.
func Literal[T ~string](text T) string {
	escaped := markup.ReplaceAllString(prose.OneLine(string(text)), `\$0`)
	return unlinker.Replace(blockStart.ReplaceAllString(escaped, `$1\$2`))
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
		lines[i] = ">"
		if line != "" {
			lines[i] += " " + line
		}
	}
	return strings.Join(lines, "\n")
}

// code shows a command so that it can be copied.
func code(text string) string {
	return "`" + strings.NewReplacer("`", "'", "|", `\|`).Replace(prose.OneLine(text)) + "`"
}

var clock times.Clock = times.UTC

// reason is [Literal] for a text of gh-wake's own, which may name a time.
func reason(text string) string { return Literal(clock.Reword(text)) }

// table takes cells that are Markdown already. With no rows it is empty.
func table[T any](header string, rows []T, cells func(T) []string) string {
	if len(rows) == 0 {
		return ""
	}
	lines := []string{"| " + header + " |", strings.Repeat("|---", strings.Count(header, "|")+1) + "|"}
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(cells(row), " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

// bullets makes a list of entries that are Markdown already.
func bullets(entries []string) string {
	if len(entries) == 0 {
		return ""
	}
	return "- " + strings.Join(entries, "\n- ")
}

// blocks joins the parts of a document that are not empty.
func blocks(parts ...string) string {
	return strings.Join(list.Without(parts, func(part string) bool { return part == "" }), "\n\n")
}

// document is [blocks] for a whole text, which ends with a line break.
func document(parts ...string) string { return blocks(parts...) + "\n" }

// ownComment is a comment in gh-wake's own name, with the mark by which it knows one.
func ownComment(parts ...string) string { return document(model.ReplyMark, blocks(parts...)) }

// headed gives a block a heading, unless it is empty.
func headed(heading, block string) string {
	if block == "" {
		return ""
	}
	return blocks(heading, block)
}
