package handoff

import (
	"fmt"
	"strings"

	"example.com/gh-wake/wake/model"
)

// Page is where Markdown will be read. Everything that it writes is fit for
// whoever can read the repository.
type Page struct {
	Server string // such as https://github.com
	Home   model.Home
}

// link is explicit, since GitHub makes none of #12 in a file.
func (p Page) link(item model.Ref) string {
	if item.IsZero() {
		return ""
	}
	label := item.String()
	if item.Repo.Is(p.Home.Repo) {
		label = fmt.Sprint("#", item.Number)
	}
	return fmt.Sprintf("[%s](%s/%s/issues/%d)", markup.ReplaceAllString(label, `\$0`), p.Server, item.Repo, item.Number)
}

// titled is a link with the item's title, where that is known.
func (p Page) titled(item model.Ref, title string) string {
	return strings.TrimSpace(p.link(item) + " " + Literal(title))
}
