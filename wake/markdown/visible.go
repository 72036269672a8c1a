package markdown

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode"

	"example.com/gh-wake/wake/prose"
	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// GitHub takes no body of more than 65,536 characters.
const maxBodyBytes = 4 * 65536

// Visible returns what GitHub shows of some Markdown, as Markdown, and how many
// pieces it left out: HTML comments and attributes, link titles, links without
// a label, alt text, unused definitions, footnotes, math and diagrams, a
// fence's info string, a table's surplus cells, invisible characters, and
// blocks that are too tangled to parse. A text that hides nothing keeps its form.
func Visible(markdown string) (text string, removed int) { return VisibleOf(markdown, false) }

var ownMark = regexp.MustCompile(`(?m)^<!-- gh-wake:[^<>\n]*-->$`)

// VisibleOf keeps a writer's math and diagrams, and does not count the marks that we add to an agent's words.
func VisibleOf(markdown string, byWriter bool) (text string, removed int) {
	markdown = LineEnds.Replace(strings.TrimPrefix(prose.Cut(markdown, maxBodyBytes), "\ufeff"))
	if byWriter {
		markdown = strings.Trim(ownMark.ReplaceAllString(markdown, ""), "\n")
	}
	page := &visiblePage{source: []byte(markdown), keepsDrawings: byWriter, linked: map[string]bool{}}
	text = page.render()
	// The page is built from what shows, so whatever was overlooked is missing from it.
	if page.removed == 0 && lettersOf(text) == lettersOf(markdown) {
		text = markdown
	} else {
		page.removed = max(page.removed, 1)
	}
	text, invisible := prose.WithoutInvisible(text)
	return text, page.removed + invisible
}

// VisibleLine is [Visible] for a title or a name, which GitHub shows as it is, but for invisible characters.
func VisibleLine(line string) string {
	line, _ = prose.WithoutInvisible(line)
	return prose.OneLine(line)
}

func lettersOf(words string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && !isAlphanumeric(byte(r)) || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, words)
}

// visiblePage writes a document again, from the parts that GitHub shows.
type visiblePage struct {
	source        []byte
	keepsDrawings bool
	removed       int
	linked        map[string]bool
	html          htmlState
}

func (p *visiblePage) render() string {
	return p.blocks(githubMarkdown.Parse(text.NewReader(p.source)), "\n\n")
}

func (p *visiblePage) drop() string {
	p.removed++
	return ""
}

func (p *visiblePage) blocks(parent ast.Node, separator string) string {
	var parts []string
	for node := range children(parent) {
		if part := strings.TrimRight(p.block(node), " \n"); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, separator)
}

func (p *visiblePage) block(node ast.Node) string {
	if isTangled(node) {
		// It may open a comment or an element that hides what follows.
		p.html.lost = p.html.lost || strings.Contains(string(p.source[max(0, node.Pos()):]), "<")
		return p.drop()
	}
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return p.paragraph(node)
	case *ast.Heading:
		return strings.Repeat("#", node.Level) + " " + p.paragraph(node)
	case *ast.ThematicBreak:
		return "---"
	case *ast.Blockquote:
		return indent(p.blocks(node, "\n\n"), "> ", "> ")
	case *ast.List, *extended.Table:
		return p.blocks(node, "\n")
	case *ast.ListItem:
		marker := cmp.Or(string(listMarker.Find(p.source[max(0, node.Pos()):])), "-")
		marker = strings.TrimSpace(marker) + " "
		return indent(p.blocks(node, "\n\n"), marker, strings.Repeat(" ", len(marker)))
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return p.codeBlock(node)
	case *ast.HTMLBlock:
		return p.rawHTML(sourceOf(node, p.source))
	case *ast.LinkReferenceDefinition:
		return "" // a link that uses it shows its address
	case *extended.TableHeader:
		return p.row(node) + "\n" + strings.Repeat("|---", node.ChildCount()) + "|"
	case *extended.TableRow:
		return p.row(node)
	}
	return p.drop()
}

var listMarker = regexp.MustCompile(`^[ \t]*(?:[-+*]|\d{1,9}[.)])`)

func indent(lines, first, others string) string {
	return first + strings.ReplaceAll(lines, "\n", "\n"+others)
}

func (p *visiblePage) row(node ast.Node) string {
	var row strings.Builder
	for cell := range children(node) {
		row.WriteString("| " + p.paragraph(cell) + " ")
	}
	return row.String() + "|"
}

var (
	languageName = regexp.MustCompile(`^[\w+#.-]{0,16}$`)
	drawnBlock   = regexp.MustCompile(`(?i)^(?:math|mermaid|geojson|topojson|stl)$`)
	backticks    = regexp.MustCompile("`+")
	entity       = regexp.MustCompile(entitySyntax + `|&#[xX]?[0-9A-Fa-f]+;?`)
)

func (p *visiblePage) codeBlock(node ast.Node) string {
	var language string
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info := strings.TrimSpace(string(fenced.Info.Value(p.source)))
		language = append(strings.Fields(info), "")[0]
		if !p.keepsDrawings && drawnBlock.MatchString(html.UnescapeString(language)) {
			return p.drop()
		} else if !languageName.MatchString(language) {
			language = ""
		}
		if language != info {
			p.drop()
		}
	}
	code := sourceOf(node, p.source)
	fence := fenceAround(code, 3)
	return p.shown(fmt.Sprintf("%s%s\n%s\n%[1]s", fence, language, strings.TrimRight(code, "\n")))
}

// fenceAround returns more backticks than the code has in a row.
func fenceAround(code string, least int) string {
	for _, run := range backticks.FindAllString(code, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// withoutInvisibleEntities drops the entities that stand for invisible characters.
func (p *visiblePage) withoutInvisibleEntities(words string) string {
	return entity.ReplaceAllStringFunc(words, func(written string) string {
		if strings.ContainsFunc(html.UnescapeString(written), prose.IsInvisible) {
			return p.drop()
		}
		return written
	})
}
