package markdown

import (
	"bytes"
	"iter"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parsing takes quadratic time in each of these, and anybody can post Markdown.
const (
	maxDepth      = 40 // of quotations, lists and their items
	maxBlockMarks = 1000
	maxTableCells = 20000 // in the whole text
)

const (
	tangledAttribute = "tangled"
	countedAttribute = "counted"
)

var (
	// commonMark and githubMarkdown are two readings of one text. Both take bounded time.
	commonMark     = boundedParser()
	githubMarkdown = boundedParser(
		parser.WithBlockParsers(util.Prioritized(shallow{extension.NewFootnoteBlockParser()}, 999)),
		parser.WithParagraphTransformers(util.Prioritized(smallTables{extension.NewTableParagraphTransformer()}, 200)),
		parser.WithInlineParsers(util.Prioritized(extension.NewLinkifyParser(
			extension.WithLinkifyURLRegexp(regexp.MustCompile(`^(?:https?|ftp)://[^\s<]+`)),
			extension.WithLinkifyWWWRegexp(regexp.MustCompile(`^www\.[^\s<]+`)),
		), 999)),
	)
	tableCells = parser.NewContextKey()
	LineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func boundedParser(options ...parser.Option) parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if block.Value == parser.NewListParser() || block.Value == parser.NewBlockquoteParser() {
			blocks[i].Value = shallow{block.Value.(parser.BlockParser)}
		}
	}
	return parser.NewParser(append(options,
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(fewMarks{}, 1))...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)...)
}

// isTangled reports whether a block was too costly to parse, so that nobody knows what it shows.
func isTangled(node ast.Node) bool {
	_, tangled := node.AttributeString(tangledAttribute)
	return tangled
}

// shallow opens no container below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > maxDepth {
		parent.SetAttributeString(tangledAttribute, true)
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// fewMarks passes over a block that has more than maxBlockMarks marks.
type fewMarks struct{}

func (fewMarks) Trigger() []byte { return []byte("*_[]<`") }

func (f fewMarks) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if _, counted := parent.AttributeString(countedAttribute); !counted {
		parent.SetAttributeString(countedAttribute, true)
		if countAny(string(parent.Lines().Value(block.Source())), string(f.Trigger())) > maxBlockMarks {
			parent.SetAttributeString(tangledAttribute, true)
		}
	}
	if !isTangled(parent) {
		return nil
	}
	line, _ := block.PeekLine()
	block.Advance(len(line))
	return ast.NewString(nil)
}

// countAny counts how often any of some characters occurs.
func countAny(words, marks string) (count int) {
	for _, mark := range marks {
		count += strings.Count(words, string(mark))
	}
	return count
}

// smallTables makes no more than maxTableCells cells, although short rows are padded.
type smallTables struct{ parser.ParagraphTransformer }

var tableRule = regexp.MustCompile(`^[\s|:]*-[\s|:-]*$`)

func (s smallTables) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	cells, _ := pc.Get(tableCells).(int)
	lines := node.Lines()
	for i := range lines.Len() {
		if line := lines.At(i); tableRule.Match(line.Value(reader.Source())) {
			cells += (1 + bytes.Count(line.Value(reader.Source()), []byte("|"))) * (lines.Len() - i)
		}
	}
	if cells > maxTableCells {
		node.SetAttributeString(tangledAttribute, true)
		return
	}
	pc.Set(tableCells, cells)
	s.ParagraphTransformer.Transform(node, reader, pc)
}

func children(parent ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
			if !yield(child) {
				return
			}
		}
	}
}

// walkMarkdown visits every node that is not within a tangled one.
func walkMarkdown(document ast.Node, visit func(ast.Node)) {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || isTangled(node) {
			return ast.WalkSkipChildren, nil
		}
		visit(node)
		return ast.WalkContinue, nil
	})
}

// segmentsOf returns where the text of a piece of code or HTML stands in the source.
func segmentsOf(node ast.Node) (segments []text.Segment) {
	switch node := node.(type) {
	case *ast.CodeSpan:
		for child := range children(node) {
			if words, ok := child.(*ast.Text); ok {
				segments = append(segments, words.Segment)
			}
		}
		return segments
	case *ast.RawHTML:
		return node.Segments.Sliced(0, node.Segments.Len())
	}
	segments = append(segments, node.Lines().Sliced(0, node.Lines().Len())...)
	if block, ok := node.(*ast.HTMLBlock); ok && block.HasClosure() {
		segments = append(segments, block.ClosureLine)
	}
	return segments
}

func sourceOf(node ast.Node, source []byte) string {
	var all strings.Builder
	for _, segment := range segmentsOf(node) {
		all.Write(segment.Value(source))
	}
	return all.String()
}
