package markdown_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/gh-wake/wake/markdown"
	"golang.org/x/net/html"
)

func TestVisibleLeavesOutWhatGitHubHides(t *testing.T) {
	for text, want := range map[string]string{
		"a <!-- secret --> b":                             "a  b",
		"a\r\n\r\n<!--\r\nsecret\r\n\r\nsecret":           "a",
		"<div>\n<!--\n\nsecret\n\n-->":                    "<div>",
		"<div title='\n\nsecret\n\n'>":                    "",
		"a <!-- --\u200b> secret --> b":                   "a  b",
		"a <?secret?><![CDATA[secret]]><secret>":          "a",
		`<b title="secret">a</b>`:                         "<b>a</b>",
		"<svg>\n\nsecret\n\n</svg>\n\nb":                  "b",
		`<img alt="secret" src="https://x.org/a.png">`:    "![](https://x.org/a.png)",
		`![secret [b] c](a.png) [a](/b "secret")`:         "![](a.png) [a](/b)",
		"a [](secret) [&#8203;](secret) [a](<b secret>)":  "a   [a]",
		"[a][secret]\n\n[secret]: /b\n[c]: /secret":       "[a](/b)",
		"a\n\n[//]: # (secret)":                           "a",
		"a\n\n[^1]: a secret\n\n    secret":               "a",
		"a $\\phantom{secret}$ $$x % secret$$":            "a",
		"```go secret\nf()\n```\n```mermaid\n%% secret":   "```go\nf()\n```",
		"| a |\n|---|\n| b | secret |":                    "| a |\n|---|\n| b |",
		"a\U000e0073\U000e0065\u200b&#x200B;&shy;b":       "ab",
		"`a\u202e\ufe01`":                                 "`a`",
		"1. a\n   > *b* <!-- secret -->\n2. `c`":          "1. a\n   \n   > *b*\n2. `c`",
		"http://x.org/`<!-- secret -->`":                  "http://x.org/``",
		`[a](b "<c d='") <e f="'> secret">`:               "[a](b)",
		"a\n\n" + strings.Repeat("[]", 600) + " secret":   "a",
		"a\n\n" + strings.Repeat(">", 50) + "[](secret)x": "a\n\n" + strings.Repeat("> ", 38) + ">",
	} {
		if got, removed := markdown.Visible(text); got != want || removed == 0 {
			t.Errorf("%.60q gives %q with %d removed, want %q", text, got, removed, want)
		}
	}
}

func TestVisibleKeepsATextThatHidesNothing(t *testing.T) {
	for _, text := range []string{
		"", "Title\n===\n\n* a_b __c__ ~~d~~\n\n7) [e](https://x.org/f?g=1) <https://x.org> a@b.co &amp; \\*\n",
		"```html\n<!-- shown -->\n```\n\n    <b title='shown'>\n\n`[](shown)` costs $5, or $6 with `$a\\b$`",
		"<details><summary>Log</summary>\n\n| a | b |\n|:-|-:|\n| 1 |\n\n</details>",
		"👩\u200d💻 ❤\ufe0f می\u200cخواهم 日本語 - [ ] a < b",
	} {
		if got, removed := markdown.Visible(text); got != text || removed != 0 {
			t.Errorf("%q gives %q with %d removed", text, got, removed)
		}
	}
	equal(t, "a title", markdown.VisibleLine("Vec<T> <!-- a -->\u200b\U000e0041\nb"), "Vec<T> <!-- a --> b")
}

var hidingPieces = []string{
	"\n", "\n\n", "\r\n", " ", "    ", "\\", "a", "`", "```", "\n``` ", "*", "[", "]", "](u ", ")", "![", `"`, "'", "|", "\n|-|\n", "> ", "- ",
	"[a]: u ", "[a]", "<", ">", "<!--", "-->", "--!>", "<?", "?>", "<!A", "<div>", "<b c=", "</b ", "<svg>", "</svg>", "<template>", "\u200b",
	" secret word ", " secret word ", " secret word ",
}

func TestVisibleShowsNoMoreThanTheRenderedPage(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 8000 {
		checkVisible(t, randomText(random, hidingPieces))
	}
}

func FuzzVisible(f *testing.F) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 50 {
		f.Add(randomText(random, hidingPieces))
	}
	f.Fuzz(checkVisible)
}

func checkVisible(t *testing.T, text string) {
	var page, shown strings.Builder
	if err := githubPage.Convert([]byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)), &page); err != nil {
		t.Fatal(err)
	}
	document, err := html.Parse(strings.NewReader(page.String()))
	if err != nil {
		t.Skip(err) // it is nested too deep
	}
	for node := range document.Descendants() {
		if node.Type == html.TextNode {
			shown.WriteString(node.Data)
		}
	}
	onPage, _ := markdown.Visible("    " + strings.ReplaceAll(shown.String(), "\n", "\n    ")) // as code, less invisible characters
	if got, _ := markdown.Visible(text); strings.Count(got, "secret word") > strings.Count(onPage, "secret word") {
		t.Fatalf("%q gives %q, but the page shows %q", text, got, shown.String())
	}
}

// BenchmarkLongestBody shows that no body takes much longer than prose does.
func BenchmarkLongestBody(b *testing.B) {
	for _, unit := range []string{
		"plain words ", "[", "[a](", "[a](<", "![[]()", "*a ", "*_", "a**b", "`a``", "<!--", "<?", "<a b='", "<![CDATA[", "> ", "- ", "-\t", "[^a]: ",
		"[a]: b\n", "[a]: b 'c\n", "[a]\n", "|a", "|-\n", "|-|\n|a|\n\n", "a@", "@a", "@a.", "a.", "www.", "http://a)", "http://a;", "$a ", "&#1", "fix ", "fix [", "fix a",
		"```\n", "<details>", "<svg>", "\\", "\n", "a\n", strings.Repeat("[a](", 999) + "\n\n", strings.Repeat("> ", 39) + "a\n", "<!-- gh-wake:",
	} {
		text := "@a <!-- a --> ```\n\n" + strings.Repeat(unit, 65536/len(unit))
		b.Run(fmt.Sprintf("Visible/%.12q", unit), func(b *testing.B) {
			for b.Loop() {
				markdown.Visible(text)
			}
		})
		b.Run(fmt.Sprintf("Disarm/%.12q", unit), func(b *testing.B) {
			for b.Loop() {
				markdown.Disarm(text, nil)
			}
		})
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
