package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// MaxCommands is how many commands one comment may hold.
const MaxCommands = 10

// Markdown nested deeper than this is read as having no meaning: parsing it
// takes quadratic time, and anybody can post it.
const maxNesting = "32"

// Links and emphasis take quadratic time too. With more of their marks than this, they are plain text.
const maxInlineMarks = 1000

var (
	tagPattern = regexp.MustCompile(
		`(?im)^ {0,3}<!--\s*gh-wake:agent=(\S+?)(?:\s+verdict=(approve|request-changes))?\s*-->[ \t\r]*$`)
	mentionPattern = regexp.MustCompile(`(?:^|[^\w@/.\\-])@([A-Za-z0-9][\w-]*(?:\.[\w-]+)*)(/)?`)
	commandPattern = regexp.MustCompile(`(?i)^/wake[:,]?(?:[\s\x{a0}]+|$)`)
	SunsetStart    = regexp.MustCompile(`(?i)^[\x60]*sunset[\x60.,!?:]*[\s\pZ]+[^\s\pZ]+`)
	planStart      = regexp.MustCompile(`(?i)^[\x60]*plan\b`)
	nestingPattern = regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[-+*] |\d+[.)] )){` + maxNesting + `}`)
	markdown       = goldmark.DefaultParser()
	plainMarkdown  = parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewAutoLinkParser(), 2), util.Prioritized(parser.NewRawHTMLParser(), 3)),
	)
)

// Tag returns the hidden line with which an agent marks its comments.
func Tag(agent model.Name, verdict model.Verdict) string {
	tag := "<!-- gh-wake:agent=" + string(agent)
	if verdict != "" {
		tag += " verdict=" + string(verdict)
	}
	return tag + " -->"
}

// ParseSpeech reads a comment's Markdown. What stands in code or a quotation
// means nothing.
func ParseSpeech(body string) model.Speech {
	if strings.HasPrefix(body, model.ReplyMark) {
		return model.Speech{Ours: true, Key: lastKey(body)}
	}
	speech := relayedSpeech(body)
	speech.Tone, speech.Approves = toneOf(body)
	if !strings.ContainsAny(body, "@{</") && !objects(body) || nestingPattern.MatchString(body) {
		return speech
	}
	source := []byte(strings.TrimPrefix(body, "\ufeff"))
	document := parserFor(body).Parse(text.NewReader(source))
	prose, html := splitMarkdown(document, source)
	if match := tagPattern.FindStringSubmatch(html); match != nil && speech.Tagged == "" {
		if name, err := model.ParseName(match[1]); err == nil {
			speech.Tagged, speech.Verdict = name, model.Verdict(strings.ToLower(match[2]))
		}
	}
	// Indented code would pass for an envelope once trimmed, but leaves no prose.
	if envelope := model.ParseEnvelope(tagPattern.ReplaceAllString(body, "")); envelope != nil &&
		strings.Contains(prose, "{") {
		speech.Envelope = envelope
		return speech
	}
	mentioned := map[string]bool{}
	for _, match := range mentionPattern.FindAllStringSubmatch(prose, -1) {
		if handle := strings.ToLower(match[1]); match[2] == "" && !mentioned[handle] {
			speech.Mentions, mentioned[handle] = append(speech.Mentions, handle), true
		}
	}
	if speech.Tagged == "" {
		speech.Commands, speech.Asked = commandsIn(document, source), askedIn(prose, speech.Mentions)
		speech.Objects, speech.Aside = objects(prose), len(speech.Mentions) > 0 && aside.MatchString(ownWords(body))
	}
	return speech
}

func parserFor(body string) parser.Parser {
	if countAny(body, "*_[]") > maxInlineMarks {
		return plainMarkdown
	}
	return markdown
}

// commandsIn returns the commands that start a line of a plain paragraph, and
// one more than is obeyed, so that the author can be told.
func commandsIn(document ast.Node, source []byte) (commands []string) {
	var starts []int
	for block := range children(document) {
		if block.Kind() != ast.KindParagraph {
			continue
		}
		// A line may also start inside a code span or a link.
		plain := map[int]bool{}
		for inline := range children(block) {
			if words, ok := inline.(*ast.Text); ok {
				plain[words.Segment.Start] = true
			}
		}
		for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
			line = line.TrimLeftSpace(source)
			words := string(line.Value(source))
			if prefix := commandPattern.FindString(words); prefix != "" && plain[line.Start] &&
				len(commands) <= MaxCommands {
				commands = append(commands, prose.Clip(prose.OneLine(words[len(prefix):])))
				starts = append(starts, line.Start)
			}
		}
	}
	// A sunset's summary and a plan's note go on up to the next command.
	starts = append(starts, len(source))
	for i, command := range commands {
		if SunsetStart.MatchString(command) || planStart.MatchString(command) {
			commands[i] = strings.TrimSpace(
				prose.Printable(commandPattern.ReplaceAllString(string(source[starts[i]:starts[i+1]]), "")))
		}
	}
	return commands
}

// splitMarkdown returns the prose and the HTML outside code and quotations.
func splitMarkdown(document ast.Node, source []byte) (prose, html string) {
	var proseText, htmlText strings.Builder
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock {
				proseText.WriteByte('\n')
			}
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Blockquote, *ast.CodeBlock, *ast.FencedCodeBlock:
			return ast.WalkSkipChildren, nil
		case *ast.CodeSpan:
			proseText.WriteString("` ")
			return ast.WalkSkipChildren, nil
		case *ast.HTMLBlock:
			htmlText.Write(node.Lines().Value(source))
			htmlText.WriteByte('\n')
		case *ast.RawHTML:
			htmlText.Write(node.Segments.Value(source))
			htmlText.WriteByte('\n')
		case *ast.Text:
			proseText.Write(node.Value(source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				proseText.WriteByte('\n')
			}
		}
		return ast.WalkContinue, nil
	})
	return proseText.String(), htmlText.String()
}
