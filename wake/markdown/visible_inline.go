package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/net/html"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// Math can hide words in a macro or behind a percent sign. "$5 or $6" and "$HOME" are no math.
var (
	mathSpan   = regexp.MustCompile(`(?s)\$\$.*?\$\$|\$[^\s$](?:[^$]*[^\s$])?\$`)
	hidingMath = regexp.MustCompile(`[\\%&]`)
)

// isInk reports whether a reader can see a character and click on it.
func isInk(r rune) bool {
	return !prose.IsInvisible(r) && r != '\u2800' && prose.OneLine(string(r)) != "" && r != '*'
}

var plainAddress = regexp.MustCompile(`^[\w.~:/?#@!$&*+,;=%()-]+$`)

const longestAddress = 500

// htmlState is what one piece of HTML leaves to the next.
type htmlState struct {
	hiding []string // the open elements whose content does not show
	lost   bool     // a tag or comment was left open, and takes in an unknown part of what follows
}

var (
	hidingElements = strings.Fields(`script style template noscript noembed noframes iframe object embed applet svg math
		video audio canvas select option datalist dialog head title textarea xmp plaintext rp`)
	plainElements = strings.Fields(
		`details summary b i em strong code pre kbd sub sup br hr p div span ul ol li dl dt dd
		table thead tbody tr th td blockquote h1 h2 h3 h4 h5 h6 s del ins tt`)
)

func attribute(token html.Token, name string) (html.Attribute, bool) {
	return list.Find(token.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func (p *visiblePage) paragraph(node ast.Node) string {
	if isTangled(node) {
		return p.block(node)
	}
	return strings.TrimSpace(p.inlines(node))
}

// inlines looks for math last, as it may span several pieces.
func (p *visiblePage) inlines(parent ast.Node) string {
	var all strings.Builder
	var code [][2]int
	for node := range children(parent) {
		piece := p.inline(node)
		if node.Kind() == ast.KindCodeSpan {
			code = append(code, [2]int{all.Len(), all.Len() + len(piece)})
		}
		all.WriteString(piece)
	}
	words := all.String()
	if p.keepsDrawings || !strings.Contains(words, "$") {
		return words
	}
	prose := []byte(words)
	for _, span := range code {
		copy(prose[span[0]:], strings.ReplaceAll(words[span[0]:span[1]], "$", "."))
	}
	var edits []edit
	for _, match := range mathSpan.FindAllIndex(prose, -1) {
		if hidingMath.Match(prose[match[0]:match[1]]) {
			edits = append(edits, edit{at: match[0], drop: match[1] - match[0], text: p.drop()})
		}
	}
	return applyEdits(words, edits)
}

func (p *visiblePage) inline(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		words := p.withoutInvisibleEntities(string(node.Value(p.source)))
		if node.SoftLineBreak() || node.HardLineBreak() {
			words += "\n"
		}
		return p.shown(words)
	case *ast.CodeSpan:
		code := sourceOf(node, p.source)
		fence := fenceAround(code, 1)
		if len(fence) > 1 {
			code = " " + code + " "
		}
		return p.shown(fence + code + fence)
	case *ast.Emphasis:
		marks := strings.Repeat("*", node.Level)
		return marks + p.inlines(node) + marks
	case *ast.AutoLink:
		return p.shown(string(node.Label(p.source)))
	case *ast.Link:
		label := p.inlines(node)
		if !strings.ContainsFunc(html.UnescapeString(label), isInk) {
			return p.drop()
		}
		return "[" + label + "]" + p.target(node.Destination, node.Title, node.Reference != nil)
	case *ast.Image:
		if node.HasChildren() {
			p.drop()
		}
		return p.shown("![]" + p.target(node.Destination, node.Title, node.Reference != nil))
	case *ast.RawHTML:
		return p.rawHTML(sourceOf(node, p.source))
	}
	return p.drop()
}

// target keeps an address, which a reader sees on the way to it. A shared one is given once.
func (p *visiblePage) target(address, title []byte, shared bool) string {
	if len(title) > 0 {
		p.drop()
	}
	switch {
	case len(address) == 0 || shared && p.linked[string(address)]:
		return ""
	case len(address) > longestAddress || !plainAddress.Match(address):
		return p.drop()
	}
	p.linked[string(address)] = true
	return p.shown("(" + p.withoutInvisibleEntities(string(address)) + ")")
}

// shown passes on words unless HTML hides them.
func (p *visiblePage) shown(words string) string {
	if p.html.lost || len(p.html.hiding) > 0 {
		return ""
	}
	return words
}

// rawHTML keeps the text of some HTML, and the plain tags without their attributes.
func (p *visiblePage) rawHTML(source string) string {
	const end = "<end>" // it is a token of its own unless the source leaves something open
	var words strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source + end))
	for read := 0; read < len(source); {
		kind := tokens.Next()
		tokens.NextIsNotRawText()
		raw := string(tokens.Raw())
		if read += len(raw); kind == html.ErrorToken || read > len(source) {
			p.html.lost = true
			return words.String() + p.drop()
		}
		if kind == html.TextToken {
			words.WriteString(p.shown(p.withoutInvisibleEntities(raw)))
		} else {
			words.WriteString(p.tag(tokens.Token(), raw))
		}
	}
	return words.String()
}

func (p *visiblePage) tag(token html.Token, raw string) string {
	name, opens := token.Data, token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
	hiding := p.html.hiding
	innermost := len(hiding) > 0 && hiding[len(hiding)-1] == name
	_, hidden := attribute(token, "hidden")
	switch {
	case !opens && token.Type != html.EndTagToken:
		return p.drop()
	case !opens && innermost:
		p.html.hiding = hiding[:len(hiding)-1]
		return ""
	case opens && (slices.Contains(hidingElements, name) || hidden || innermost):
		p.html.hiding = append(hiding, name)
		return p.drop()
	case opens && name == "img":
		return p.image(token)
	case !slices.Contains(plainElements, name):
		return p.drop()
	}
	bare := "<" + name + ">"
	if !opens {
		bare = "</" + name + ">"
	}
	if !strings.EqualFold(lettersOf(raw), name) {
		p.drop()
	}
	return p.shown(bare)
}

// image keeps the address of a picture, which is how GitHub writes a pasted screenshot.
func (p *visiblePage) image(token html.Token) string {
	p.drop()
	if src, has := attribute(token, "src"); has {
		return p.shown("![]" + p.target([]byte(src.Val), nil, false))
	}
	return ""
}
