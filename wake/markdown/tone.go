package markdown

import (
	"regexp"
	"strings"

	"example.com/gh-wake/wake/model"
)

// A longer comment has something to say.
const maxToneBytes = 120

// Only whole comments that can mean nothing else are listed. In doubt, an agent reads it. "Yes" and "OK" may answer
// a question, and so are missing.
const (
	praiseWords = `lgtm|sgtm|looks? (?:good|great|fine)(?: to me| now)?|ship it|shipit|approved?|\+1|` +
		`thanks?(?: you| a lot)?|thx|(?:very )?(?:nice|great|good|excellent)(?: work| job| one)?|well done|perfect|` +
		`awesome|tada|rocket|thumbsup|[👍🚀🎉✅❤🙏💯👌🔥]`
	dismissalWords = `(?:please |just |let'?s )?(?:leave|skip|ignore|drop|forget) (?:it|this(?: one)?)` +
		`(?: alone| be| parked| for now| as it is| as is)?|not (?:doing (?:this|it)|now|needed|planned)|` +
		`won'?t ?(?:fix|do)|never ?mind|no thanks`
	betweenWords = `(?:[\s.,!:;*_\-–—\x{fe0f}\x{1f3fb}-\x{1f3ff}]|@[\w-]+)*`
)

var (
	praisePattern    = wholly(praiseWords)
	dismissalPattern = wholly(praiseWords + `|` + dismissalWords)
)

func wholly(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^` + betweenWords + `(?:(?:` + words + `)` + betweenWords + `)+$`)
}

func toneOf(body string) model.Tone {
	if len(body) > maxToneBytes {
		return ""
	}
	switch body = strings.ReplaceAll(strings.TrimPrefix(body, "\ufeff"), "’", "'"); {
	case praisePattern.MatchString(body):
		return model.Praise
	case dismissalPattern.MatchString(body):
		return model.Dismissal
	case botCommand.MatchString(body):
		return model.ForBot
	}
	return ""
}
