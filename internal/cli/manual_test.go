package cli

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"example.com/gh-wake/wake"
)

const projectTop = "../.."

// page is a Markdown file of the manual.
type page struct {
	path                  string // from the project's top
	anchors, links, spans []string
	messages              []string // the code in the columns headed "Message"
	sections              []section
}

// section is the code blocks from one heading of the top two levels to the next.
type section struct {
	anchor string
	blocks []block
}

type block struct{ kind, text string }

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readManual(t *testing.T) (pages []page) {
	t.Helper()
	top := os.DirFS(projectTop)
	front, _ := fs.Glob(top, "*.md") // it fails only for a bad pattern
	docs, _ := fs.Glob(top, "docs/*.md")
	if len(front) == 0 || len(docs) == 0 {
		t.Fatal("the manual was not found")
	}
	for _, name := range append(front, docs...) {
		pages = append(pages, readPage(t, name))
	}
	return pages
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	source := []byte(readText(t, filepath.Join(projectTop, name)))
	p := page{path: name, sections: []section{{}}}
	add := func(kind string, node ast.Node) {
		last := &p.sections[len(p.sections)-1]
		last.blocks = append(last.blocks, block{kind, string(node.Lines().Value(source))})
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			p.anchors = append(p.anchors, slug(plain(node, source)))
			if node.Level <= 2 {
				p.sections = append(p.sections, section{anchor: p.anchors[len(p.anchors)-1]})
			}
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.CodeSpan:
			p.spans = append(p.spans, plain(node, source))
			if columnOf(node.Parent(), source) == "Message" {
				p.messages = append(p.messages, plain(node, source))
			}
		case *ast.CodeBlock:
			add("", node)
		case *ast.FencedCodeBlock:
			kind := ""
			if node.Info != nil {
				kind = string(node.Info.Value(source))
			}
			add(kind, node)
		}
		return ast.WalkContinue, nil
	})
	return p
}

// columnOf returns the heading above a table's cell.
func columnOf(cell ast.Node, source []byte) string {
	if cell.Kind().String() != "TableCell" {
		return ""
	}
	heading := cell.Parent().Parent().FirstChild().FirstChild()
	for left := cell.PreviousSibling(); left != nil; left = left.PreviousSibling() {
		heading = heading.NextSibling()
	}
	return plain(heading, source)
}

func plain(node ast.Node, source []byte) (words string) {
	if leaf, is := node.(*ast.Text); is {
		return strings.ReplaceAll(string(leaf.Value(source)), "\n", " ")
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words += plain(child, source)
	}
	return words
}

var notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)

// slug returns the anchor that GitHub gives a heading.
func slug(heading string) string {
	return strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func TestManualLinks(t *testing.T) {
	pages := readManual(t)
	anchors, indexed := map[string][]string{}, []string{"README.md"}
	for _, p := range pages {
		anchors[p.path] = p.anchors
	}
	for _, p := range pages {
		for _, link := range p.links {
			if strings.HasPrefix(link, "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = path.Join(path.Dir(p.path), file)
			}
			if _, err := fs.Stat(os.DirFS(projectTop), target); err != nil {
				t.Errorf("%s links to %s: %v", p.path, link, err)
			} else if anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s links to %s, but %s has no such heading", p.path, link, target)
			}
			if p.path == "README.md" {
				indexed = append(indexed, target)
			}
		}
	}
	for _, p := range pages {
		if !slices.Contains(indexed, p.path) {
			t.Errorf("%s is not in the README's table of pages", p.path)
		}
	}
}

// The README repeats figures whose home is another page.
func TestManualHeadlinesAreCurrent(t *testing.T) {
	_, rest, _ := strings.Cut(readText(t, filepath.Join(projectTop, "README.md")), "\n## How it compares\n")
	headlines, _, _ := strings.Cut(rest, "\n## ")
	numbers := func(text string) []string { return regexp.MustCompile(`\d+([.,]\d+)*%?`).FindAllString(text, -1) }
	measured := numbers(readText(t, filepath.Join(projectTop, "docs/testing.md")))
	if len(numbers(headlines)) == 0 {
		t.Error("the README has no figures")
	}
	for _, number := range numbers(headlines) {
		if !slices.Contains(measured, number) {
			t.Errorf("the README gives %s, which is not in testing.md", number)
		}
	}
}

// A command in running text may lack its arguments, but its name and flags must exist.
func TestManualNamesRealCommands(t *testing.T) {
	for _, p := range readManual(t) {
		for _, span := range p.spans {
			rest, ours := strings.CutPrefix(span, "gh wake ")
			if !ours || strings.HasPrefix(rest, "COMMAND") || p.path == referencePage && strings.ContainsAny(rest, "[{") { // usage lines
				continue
			}
			if _, err := findCommand(new(app), strings.Fields(rest)); err != nil && !strings.HasPrefix(err.Error(), "flag needs an argument") {
				t.Errorf("%s: %s: %v", p.path, span, err)
			}
		}
	}
}

func TestManualListsEveryCommentCommand(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(projectTop, "docs", "operating.md"))
	if err != nil {
		t.Fatal(err)
	}
	var listed, verbs []string
	for _, cell := range regexp.MustCompile("(?m)^\\| (`/wake .*?) \\| ").FindAllStringSubmatch(string(data), -1) {
		// An alias follows "or".
		for _, span := range regexp.MustCompile("(?:^`/wake |, `)([a-z]+)").FindAllStringSubmatch(cell[1], -1) {
			listed = append(listed, span[1])
		}
	}
	for _, command := range wake.CommentCommands {
		verbs = append(verbs, command.Verb)
	}
	slices.Sort(listed)
	slices.Sort(verbs)
	if !slices.Equal(listed, verbs) {
		t.Errorf("operating.md lists %v, but /wake takes %v", listed, verbs)
	}
}

// In a quoted message, … stands for what varies.
func TestManualQuotesRealMessages(t *testing.T) {
	source, seen := productSource(t), 0
	for _, p := range readManual(t) {
		for _, message := range p.messages {
			seen++
			for part := range strings.SplitSeq(message, "…") {
				if !strings.Contains(source, squeeze(part)) {
					t.Errorf("%s quotes %q, but the program never says %q", p.path, message, part)
				}
			}
		}
	}
	if seen == 0 {
		t.Error("no message was found")
	}
}

// productSource returns all Go code but tests and the sandbox, squeezed.
func productSource(t *testing.T) string {
	t.Helper()
	var all strings.Builder
	err := fs.WalkDir(os.DirFS(projectTop), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" && entry.IsDir() || name == "internal/sandbox" {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			all.WriteString(readText(t, filepath.Join(projectTop, name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	// A long message is written as several strings.
	return strings.NewReplacer(`" + "`, "", `"+ "`, "").Replace(squeeze(all.String()))
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
