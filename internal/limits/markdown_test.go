package limits_test

import (
	"fmt"
	"os"
	"testing"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/wake/markdown"
)

func readText(tb testing.TB, path string) string {
	data, err := os.ReadFile(path)
	check(tb, err)
	return string(data)
}

func readComment(tb testing.TB, path string) string {
	return fmt.Sprintf("commands: %q", markdown.ParseSpeech(readText(tb, path)).Commands)
}

func readNotes(tb testing.TB, path string) string {
	notes := brief.NotesIn(readText(tb, path), "")
	return fmt.Sprint(len(notes.Decisions), " decisions")
}

func markdownInputs() (all []input) {
	const commentRunes = 65_536 // GitHub's limit
	for _, flood := range [][2]string{
		{"open links", "[a]("}, {"open angles", "[a](<"}, {"brackets", "["}, {"emphasis", "*a_ "}, {"backticks", "`a``"},
		{"tags", "<a "}, {"remarks", "a<!--"}, {"instructions", "a<?"}, {"definitions", "[a]:b\n"}, {"list entries", "- a\n"},
	} {
		all = append(all, input{"comment of " + flood[0], file(once("/wake status\n\n"), times(commentRunes/len(flood[1]), flood[1])), readComment, `commands: ["status"]`})
	}
	return append(all,
		input{"comment of open links before a long word", file(once("/wake status\n\n"), times(500, "[a]("), times(63_000, "a")), readComment, `commands: ["status"]`},
		input{"comment of mentions", file(once("/wake status\n\n"), numbered(commentRunes/6, "@%04x ")), readComment, `commands: ["status"]`},
		input{"comment of nested quotations", file(once("/wake status\n\n"), times(commentRunes, ">")), readComment, "commands: []"},
		input{"notes with one long entry", file(once("## Decisions\n"), times(130_000, "a\n")), readNotes, "1 decisions"},
		input{"notes of headings", file(times(1<<21, "# a\n"), once("## Decisions\na")), readNotes, "1 decisions"},
	)
}
