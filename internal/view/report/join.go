package report

import (
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"example.com/gh-wake/wake/prose"
)

// Part is one repository's finished report. Without a text, it has the failure that kept it from being made.
type Part struct {
	Name, Text string
	Failure    error
}

func (p Part) missing() string {
	return prose.OneLine(fmt.Sprintf("Nothing is known of it: %v", p.Failure))
}

// JoinMarkdown writes the reports of several repositories as one document.
func JoinMarkdown(out io.Writer, parts []Part) error {
	texts := make([]string, len(parts))
	for i, part := range parts {
		if texts[i] = part.Text; part.Text == "" {
			texts[i] = fmt.Sprintf("# Agents' report for %s\n\n    %s\n", part.Name, part.missing())
		}
	}
	_, err := io.WriteString(out, strings.Join(texts, "\n"))
	return err
}

var pageTitle = regexp.MustCompile(`<title>.*</title>`)

// JoinHTML writes the pages of several repositories as one. They all have the same style, and their texts are escaped.
func JoinHTML(out io.Writer, parts []Part) error {
	var head string
	var links, sections []string
	for i, part := range parts {
		name := html.EscapeString(part.Name)
		before, body, made := strings.Cut(part.Text, "<body>")
		if body, _, _ = strings.Cut(body, "</body>"); made {
			head = before
		} else {
			body = fmt.Sprintf("<h1>Agents' report for %s</h1>\n<p>%s</p>\n", name, html.EscapeString(part.missing()))
		}
		links = append(links, fmt.Sprintf(`<a href="#repo-%d">%s</a>`, i, name))
		sections = append(sections, fmt.Sprintf(`<section id="repo-%d" style="margin-top: 2.5rem">%s</section>`, i, body))
	}
	_, err := fmt.Fprintf(out, "%s<body>\n<nav>%s</nav>\n%s\n</body>\n</html>\n",
		pageTitle.ReplaceAllLiteralString(head, "<title>Agents' report</title>"), strings.Join(links, " · "),
		strings.Join(sections, "\n"))
	return err
}
