package markdown

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
)

// A longer comment has something to say.
const maxToneBytes = 120

// Only whole comments that can mean nothing else are listed. In doubt, an agent reads it. "Yes" and "OK" may answer
// a question, and so are missing.
const (
	approvalWords = `/?lgtm|sgtm|looks? (?:good|great|fine)(?: to me| now)?|ship it|shipit|/?approved?|` +
		`(?:ok(?:ay)?|good|ready|fine) to (?:merge|land|go)(?: now)?`
	praiseWords = approvalWords + `|\+1|` +
		`thanks?(?: you| a lot)?|thx|(?:very )?(?:nice|great|good|excellent)(?: work| job| one)?|well done|perfect|` +
		`awesome|tada|rocket|thumbsup|[👍🚀🎉✅❤🙏💯👌🔥]|` +
		`(?:(?:I|we) ?(?:will|'ll) |will )(?:merge|land)(?: it| this)?(?: later| soon| today| tonight| tomorrow)*|` +
		`merging`
	objectionWords = `(?:do not|don['’]?t|dont) (?:merge|land)|not ready to (?:merge|land)|` +
		`hold off(?: on)? (?:merging|landing)`
	dismissalWords = `(?:please |just |let'?s )?(?:leave|skip|ignore|drop|forget) (?:it|this(?: one)?)` +
		`(?: alone| be| parked| for now| as it is| as is)?|not (?:doing (?:this|it)|now|needed|planned)|` +
		`won'?t ?(?:fix|do)|never ?mind|no thanks|` +
		`(?:please )?(?:` + objectionWords + `)(?: it| this)?(?: yet)?(?: please)?|dnm|/hold`
	betweenWords = `(?:[\s.,!:;*_\-–—\x{fe0f}\x{1f3fb}-\x{1f3ff}]|@[\w-]+)*`
	handles      = `(?:@[\w-]+[\s,:&]*(?:and )?)+`
)

var (
	praisePattern    = wholly(praiseWords)
	dismissalPattern = wholly(praiseWords + `|` + dismissalWords)
	approval         = regexp.MustCompile(`(?i)` + approvalWords)
	// In doubt it is one, as naming the pull request overrules it. "Don't merge these two loops" is about the code.
	objection = regexp.MustCompile(`(?im)\b(?:` + objectionWords + `)\b( (?:these|those|them|both|(?:the )?two)\b)?|` +
		`^\W*dnm\b|^/hold\s*$|\bhold off\b`)
	aside = regexp.MustCompile(`(?i)^\s*(?:(?:/?cc|fyi|ping)[\s:,]*` + handles + `|` +
		`(?:(?:hi|hey) )?` + handles + `(?:fyi|ptal|[^.!?\n]+\?))[\s.!]*$`)
	// A phone signs a reply by mail, and quotes what it answers.
	mailEnding = regexp.MustCompile(`(?:\r?\n\s*(?:Sent from my \w+|On .+ wrote:(?:\s*\n>.*)+))+\s*$`)
)

func wholly(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^` + betweenWords + `(?:(?:` + words + `)` + betweenWords + `)+$`)
}

// ownWords returns a comment without what a mail program has added, or nothing if the rest is long.
func ownWords(body string) string {
	if strings.Contains(body, "Sent from my ") || strings.Contains(body, " wrote:") {
		body = mailEnding.ReplaceAllString(body, "")
	}
	if len(body) > maxToneBytes {
		return ""
	}
	return strings.ReplaceAll(strings.TrimPrefix(body, "\ufeff"), "’", "'")
}

func toneOf(body string) (_ model.Tone, approves bool) {
	switch body = ownWords(body); {
	case praisePattern.MatchString(body):
		return model.Praise, approval.MatchString(body)
	case dismissalPattern.MatchString(body):
		return model.Dismissal, false
	case botCommand.MatchString(body):
		return model.ForBot, false
	}
	return "", false
}

// objects spares most texts the pattern, which is slow on long ones.
func objects(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"t merge", "t land", "to merge", "to land", "hold", "dnm"},
		func(word string) bool { return strings.Contains(lower, word) }) &&
		slices.ContainsFunc(objection.FindAllStringSubmatch(text, -1), func(m []string) bool { return m[1] == "" })
}
