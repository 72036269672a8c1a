package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// joiner is invisible and is no space. It breaks up what would act, and leaves it as readable as it was.
const joiner = "\u2060"

// A change can turn code into prose, so the text is read again until nothing is left to change.
const maxDisarmRounds = 4

// Disarm returns an agent's Markdown in a form that only speaks. No command to
// gh-wake or another bot, mark of ours, readiness envelope, closing keyword,
// marker that skips CI or mention in it acts, except the mentions of these
// handles. HTML shows as text, but for details, summary and br.
//
// The result must start a block, and must not be cut; see [DisarmWithin]. What
// follows it after a blank line stands by itself.
func Disarm(markdown string, agents []model.Name) string {
	words := withoutComments(strings.TrimSpace(prose.Printable(markdown)))
	for range maxDisarmRounds {
		next := disarmOnce(words, agents, codeIn(words)) + closingFence(words)
		if next == words {
			return words
		}
		words = next
	}
	// No part of such a text is taken for code.
	words = fenceMark.ReplaceAllString(words, "${1}"+joiner+"${2}")
	return untilStable(words, func(words string) string { return disarmOnce(words, agents, make([]bool, len(words))) })
}

// DisarmWithin is [Disarm] for a result of at most limit bytes. It shows where it has cut the text.
func DisarmWithin(markdown string, agents []model.Name, limit int) string {
	for room := limit; room > len("…"); {
		words := Disarm(prose.Cut(markdown, room), agents)
		if len(words) <= limit {
			return words
		}
		room = min(room, len(markdown)) * limit / len(words) * 99 / 100
	}
	return ""
}

// DisarmCommit is [Disarm] for a commit message, which is not Markdown. It
// returns a message in which nothing acts as it is.
func DisarmCommit(message string) string {
	return untilStable(message, func(message string) string {
		return applyEdits(message, append(editsEverywhere(message), plainMentions(message)...))
	})
}

// DisarmTitle is [Disarm] for a title: one line that is not Markdown, and may become a commit's subject.
func DisarmTitle(title string) string { return DisarmCommit(prose.OneLine(prose.Printable(title))) }

// untilStable ends because each edit breaks up one thing that acts, and makes none.
func untilStable(words string, step func(string) string) string {
	for next := step(words); next != words; next = step(words) {
		words = next
	}
	return words
}

func disarmOnce(words string, agents []model.Name, code []bool) string {
	edits := slices.Concat(editsEverywhere(words), commandEdits(words, code), mentionEdits(words, code, agents),
		htmlEdits(words, code))
	if model.ParseEnvelope(words) != nil {
		edits = append(edits, edit{text: joiner})
	}
	return applyEdits(words, edits)
}

// codeIn marks the bytes that are code, however the Markdown is read.
func codeIn(words string) []bool {
	code, votes := make([]bool, len(words)), make([]int, len(words))
	if !strings.ContainsAny(words, "@/<") && !botWords.MatchString(words) {
		return code // there is nothing that code would protect
	}
	readers := []parser.Parser{githubMarkdown, commonMark, plainMarkdown}
	if deepLine.MatchString(words) || countAny(words, "<`") > 4*maxBlockMarks {
		return code // too slow for the last of them
	}
	for _, reader := range readers {
		walkMarkdown(reader.Parse(text.NewReader([]byte(words))), func(node ast.Node) {
			if kind := node.Kind(); kind != ast.KindCodeSpan && kind != ast.KindCodeBlock &&
				kind != ast.KindFencedCodeBlock {
				return
			}
			for _, segment := range segmentsOf(node) {
				for i := segment.Start; i < segment.Stop; i++ {
					votes[i]++
					code[i] = votes[i] == len(readers)
				}
			}
		})
	}
	return code
}

var (
	fenceMark  = regexp.MustCompile("(``|~~)([`~])")
	fenceStart = regexp.MustCompile("^ *(`{3,}|~{3,})")
)

// closingFence returns the line that ends a code block which the text leaves open.
func closingFence(words string) string {
	if !fenceMark.MatchString(words) {
		return ""
	}
	source := []byte(words + "\n\nnext")
	if open, ok := commonMark.Parse(text.NewReader(source)).LastChild().(*ast.FencedCodeBlock); ok {
		if match := fenceStart.FindSubmatch(source[open.Pos():]); match != nil {
			return "\n" + string(match[1])
		}
	}
	return ""
}

// withoutComments drops whole HTML comments, such as a template's. They would show once their HTML is disarmed.
func withoutComments(words string) string {
	if !strings.Contains(words, "<!--") {
		return words
	}
	var edits []edit
	walkMarkdown(githubMarkdown.Parse(text.NewReader([]byte(words))), func(node ast.Node) {
		if node.Kind() != ast.KindRawHTML && node.Kind() != ast.KindHTMLBlock {
			return
		}
		segments := segmentsOf(node)
		start := segments[0].Start
		if comment := leadingComment.FindString(words[start:segments[len(segments)-1].Stop]); comment != "" {
			edits = append(edits, edit{at: start, drop: len(comment)})
		}
	})
	return strings.TrimSpace(applyEdits(words, edits))
}

var leadingComment = regexp.MustCompile(`(?s)^ *<!--.*?-->`)
