package markdown

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
)

const entitySyntax = `&#?[0-9A-Za-z]{1,32};`

const (
	anySpace = `\s\v\pZ\x{85}\x{200b}\x{feff}`
	// What may stand between a closing keyword and its reference: spaces, emphasis and the start of a link.
	closingGap = `(?:[` + anySpace + `:*_~\x60<\[]|\[[^\[\]]*\]\(<?)`
	reference  = `(?:` + closingGap + `*#|` + closingGap +
		`+(?:gh-|[\w.-]+(?:/[\w.-]+)?#|[^\s<\[]*/(?:issues|pulls?)/))\d`
)

const ciNames = `ci|actions|azp|azpipelines|azurepipelines|travis|travis[ -]?ci|appveyor|circle|netlify|vercel|` +
	`dependabot|github-actions|build|cd|tests?`

const lineStart = `(?im)^(?:[\t\f\v\pZ\x{200b}\x{feff}]|>)*`

const allowedTag = `(?i:</?(?:details|summary)>|<details open>|<br ?/?>)`

// edit replaces some bytes of a text.
type edit struct {
	at, drop int
	text     string
}

func applyEdits(words string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
	var result strings.Builder
	done := 0
	for _, e := range slices.CompactFunc(edits, func(a, b edit) bool { return a.at == b.at }) {
		if e.at >= done {
			result.WriteString(words[done:e.at] + e.text)
			done = e.at + e.drop
		}
	}
	return result.String() + words[done:]
}

// spelling is one way to read a text. Its byte i ends at ends[i] in that text.
type spelling struct {
	words string
	ends  []int
}

var (
	escaped         = regexp.MustCompile(entitySyntax + `|\\[[:punct:]]`)
	escapedOrMarkup = regexp.MustCompile(escaped.String() + "|[*_~`]|" + allowedTag)
)

// spellings reads a text as it stands, with its entities and escapes decoded, and also without its emphasis.
func spellings(words string) []spelling {
	all := []spelling{spell(words, nil)}
	for _, pattern := range []*regexp.Regexp{escaped, escapedOrMarkup} {
		if next := spell(words, pattern.FindAllStringIndex(words, -1)); next.words != all[len(all)-1].words {
			all = append(all, next)
		}
	}
	return all
}

func spell(words string, marks [][]int) spelling {
	var spelt []byte
	ends := make([]int, 0, len(words))
	for i := 0; i < len(words); {
		piece, end := words[i:i+1], i+1
		if len(marks) > 0 && marks[0][0] == i {
			end, marks = marks[0][1], marks[1:]
			switch piece = ""; words[i] {
			case '&':
				piece = html.UnescapeString(words[i:end])
			case '\\':
				piece = words[i+1 : end]
			}
		}
		for range len(piece) {
			ends = append(ends, end)
		}
		spelt, i = append(spelt, piece...), end
	}
	return spelling{string(spelt), ends}
}

// The first group of each pattern ends where the remedy goes.
var actingEverywhere = []struct {
	pattern *regexp.Regexp
	remedy  string
}{
	// "Fixes issue #12" closes nothing, and says so to anybody who looks.
	{regexp.MustCompile(`(?i)(?:^|(?-i:[^A-Za-z0-9]))(close[sd]?|fix(?:e[sd])?|resolve[sd]?)` + reference), " issue"},
	{regexp.MustCompile(`(?i)(<` + joiner + `?!--[` + anySpace + `]*/?gh-wake):`), joiner},
	{
		regexp.MustCompile(`(?i)(\[)\s*(?:(?:skip|no)[\s_-]+(?:` + ciNames + `)|(?:` + ciNames +
			`)[\s_-]+skip)\s*\]`), joiner,
	},
	{regexp.MustCompile(`(?i)(skip)-checks\s*:\s*true`), joiner},
	{regexp.MustCompile(`(?i)(\*\*\*NO)_CI\*\*\*`), joiner},
}

// editsEverywhere disarms what acts in code too: a pull request's text may become a commit's message.
func editsEverywhere(words string) (edits []edit) {
	for _, s := range spellings(words) {
		for _, acting := range actingEverywhere {
			for _, match := range acting.pattern.FindAllStringSubmatchIndex(s.words, -1) {
				edits = append(edits, edit{at: s.ends[match[3]-1], text: acting.remedy})
			}
		}
	}
	return edits
}

var (
	slashLine = regexp.MustCompile(lineStart + `(/)([a-z][\w-]*)(/|\.\w)?`)
	// The commands of well-known bots that start with neither a slash nor a mention.
	botWords = regexp.MustCompile(lineStart +
		`(?:(b)ors[:\s]|(r)[+?=]|(a)tlantis (?:plan|apply|unlock|import|state|approve)|` +
		`(t)errateam |(d)igger (?:plan|apply|unlock)|(b)ugbot run|(c)ursor review|(j)enkins,? |(o)k to test|` +
		`(r)e(?:test|check|build)(?: this)?(?: please)?\W*$|(t)est this please|([.!])(?:deploy|noop|lock|unlock|merge)\b)`)
	// ParseSpeech gives up on a text with such a line, and would miss the tag that follows.
	deepLine = regexp.MustCompile(
		`(?m)^((?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20})[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])`)
)

// commandEdits disarms the lines that bots obey. Many do not know what code is, as gh-wake does.
func commandEdits(words string, code []bool) (edits []edit) {
	for _, s := range spellings(words) {
		for _, match := range slashLine.FindAllStringSubmatchIndex(s.words, -1) {
			at := s.ends[match[2]]
			if isPath := match[6] >= 0; !code[at-1] ||
				!isPath && !strings.EqualFold(s.words[match[4]:match[5]], "wake") {
				edits = append(edits, edit{at: at, text: joiner})
			}
		}
	}
	for _, match := range botWords.FindAllStringSubmatchIndex(words, -1) {
		edits = append(edits, edit{at: slices.Max(match[2:]), text: joiner})
	}
	for _, match := range deepLine.FindAllStringSubmatchIndex(words, -1) {
		edits = append(edits, edit{at: match[3], text: joiner})
	}
	return edits
}

var (
	htmlStart   = regexp.MustCompile(`<(?:https?://[^\s<>"']*>|[A-Za-z/!?])`)
	harmlessTag = regexp.MustCompile(`^(?:` + allowedTag + `|<https?://[^\s<>"']*>)`)
	foldingTag  = regexp.MustCompile(`(?im)<details(?: open)?>|^ {0,3}</details>`)
)

// htmlEdits turns HTML into text, since a tag that is left open takes in whatever follows.
func htmlEdits(words string, code []bool) (edits []edit) {
	for _, match := range htmlStart.FindAllStringIndex(words, -1) {
		if at := match[0]; !code[at] && !harmlessTag.MatchString(words[at:]) {
			edits = append(edits, edit{at: at + 1, text: joiner})
		}
	}
	open := 0
	for _, match := range foldingTag.FindAllStringIndex(words, -1) {
		switch {
		case code[match[1]-1]:
		case strings.Contains(words[match[0]:match[1]], "/"):
			open = max(0, open-1)
		default:
			open++
		}
	}
	if open > 0 && closingFence(words) == "" {
		edits = append(edits, edit{at: len(words), text: "\n" + strings.Repeat("\n</details>", open)})
	}
	return edits
}
