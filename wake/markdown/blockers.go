package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/text"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// GitHub allows as many links.
const maxNamedBlockers = 50

const (
	blockerWords = `(?:blocked[ -](?:by|on)|depends[ -](?:up)?on|dependent on)\b`
	// These are common in prose, and so count only as a caption.
	blockerCaptions = `^\W*(?:blockers?|dependenc(?:y|ies)|prerequisites?|requires)\b\s*(?::|$)`
	itemSyntax      = `(?:https?://[\w.:-]+/[\w.-]+/[\w.-]+/(?:issues|pull)/\d+(?:[/?#][\w/#=&-]*)?|` +
		`(?:[\w-]+/[\w.-]+)?#\d+\b)`
)

var (
	blockerStart = regexp.MustCompile(`(?i)` + blockerWords + `|` + blockerCaptions)
	blockerHint  = regexp.MustCompile(`(?i)block|depend|requi`)
	negation     = regexp.MustCompile(`(?i)(?:\b(?:not|never|no longer|nothing|was|were|previously|formerly)|n['’]t)` +
		`\s+(?:\w+\s+)?$|(?:un|~~)$|\b(?:that|which|what)\s+(?:is\s+|are\s+)?$|` +
		`#\d+[\s(:–—-]+(?:is\s+)?$`) // it speaks of another item
	nextItem = regexp.MustCompile(`(?i)^(?:[\s:,;&+/*-]|\[[ x]\]|\([^)#]*\)|and\b|issues?\b|PRs?\b|` +
		`pull requests?\b)*(` + itemSyntax + `)`)
	// The parser that bounds its time drops the address of a link.
	linkToItem = regexp.MustCompile(`\[[^\[\]\n]{0,200}\]\((` + itemSyntax + `)\)|<(` + itemSyntax + `)>`)
)

// NamedBlockers returns the items that an issue's text says it is blocked by or depends on, as in "Blocked by #6
// and #7", or in a list under such words. What stands in code, a quotation or a hidden comment means nothing.
func NamedBlockers(body string, repo model.Repo) (blockers []model.Ref) {
	if !strings.ContainsAny(body, "#/") || !blockerHint.MatchString(body) {
		return nil
	}
	source := []byte(linkToItem.ReplaceAllString(LineEnds.Replace(strings.TrimPrefix(body, "\ufeff")), "$1$2"))
	words, _ := splitMarkdown(commonMark.Parse(text.NewReader(source)), source)
	take := func(line string) (found bool) {
		for match := nextItem.FindStringSubmatch(line); match != nil; match = nextItem.FindStringSubmatch(line) {
			ref, err := model.ParseRef(match[1], repo)
			if ref.Repo.Is(repo) {
				ref.Repo = repo
			}
			if err == nil && len(blockers) < maxNamedBlockers && !slices.Contains(blockers, ref) {
				blockers = append(blockers, ref)
			}
			line, found = line[len(match[0]):], true
		}
		return found
	}
	inList := false
	for line := range strings.Lines(words) {
		if line = prose.OneLine(line); line == "" || inList && take(line) {
			continue
		}
		inList = false
		for _, at := range blockerStart.FindAllStringIndex(line, maxNamedBlockers) {
			if rest := line[at[1]:]; !negation.MatchString(line[max(0, at[0]-40):at[0]]) {
				take(rest)
				inList = strings.Trim(rest, ": ") == ""
			}
		}
	}
	return blockers
}
