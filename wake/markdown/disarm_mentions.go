package markdown

import (
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/model"
)

var (
	atSign = regexp.MustCompile(`(?i)@|&(?:#0*64|#x0*40|commat);`)
	// A handle counts only where no markup or entity can make a longer one of it.
	wholeHandle = regexp.MustCompile(`^([A-Za-z0-9][\w-]*(?:\.[\w-]+)*)(?:[*)]*(?:\.*(?:\s|$)|[,:;?'"’]|!(?:[^\[]|$)))`)
	// These bots look for their name in the raw text, so code does not stop them.
	botHandle = regexp.MustCompile(
		`(?i)^(?:claude|codex|copilot|cursor|coderabbit(?:ai)?|gemini(?:-cli|-code-assist)?|` +
			`renovate|mergify(?:io)?|bors|sourcery-ai|greptile(?:ai)?|devin|jules|openhands(?:-agent)?|all-contributors|` +
			`[\w-]*bot)(?:[^\w/-]|$)`)
	bareAddress = regexp.MustCompile(`https?://[\w.:-]+/[\w./~%+=?&:@-]*`)
	// GitHub's own rule, for text that is not Markdown.
	plainMention = regexp.MustCompile(`^[A-Za-z0-9][\w-]*(?:[^\w.-]|\.(?:\W|$)|$)`)
)

// mentionEdits disarms every @ that markup could make a mention of, unless it plainly names an agent.
func mentionEdits(words string, code []bool, agents []model.Name) (edits []edit) {
	addresses := bareAddress.FindAllStringIndex(words, -1)
	for _, match := range atSign.FindAllStringIndex(words, -1) {
		at, rest := match[0], words[match[1]:]
		for len(addresses) > 0 && addresses[0][1] <= at {
			addresses = addresses[1:]
		}
		switch {
		case rest == "" || strings.HasPrefix(rest, joiner) || strings.ContainsAny(rest[:1], " \t\n"):
		case endsPlainWord(words[:at]), namesAgent(rest, agents):
		case code[at] && !botHandle.MatchString(rest):
		case !code[at] && len(addresses) > 0 && addresses[0][0] < at && words[at] == '@':
			edits = append(edits, edit{at: at, drop: 1, text: "%40"}) // so that the link still works
		default:
			edits = append(edits, edit{at: match[1], text: joiner})
		}
	}
	return edits
}

// endsPlainWord reports whether an @ after this text is within a word, as in an e-mail address.
// A link may end just before it, and then it starts a word.
func endsPlainWord(before string) bool {
	const longest = 100
	word := before[max(0, len(before)-longest):]
	word = strings.ToLower(word[strings.LastIndexAny(word, " \n")+1:])
	return word != "" && len(word) < longest && isAlphanumeric(word[len(word)-1]) &&
		!strings.Contains(word, "@") && !strings.Contains(word, "www.") && !strings.Contains(word, "://")
}

func namesAgent(rest string, agents []model.Name) bool {
	match := wholeHandle.FindStringSubmatch(rest)
	return match != nil && slices.Contains(agents, model.Name(strings.ToLower(match[1])))
}

// plainMentions disarms the mentions of a commit message or a title, where nothing is code.
func plainMentions(words string) (edits []edit) {
	for at := range len(words) {
		if words[at] != '@' || at > 0 && (isAlphanumeric(words[at-1]) || words[at-1] == '_' || words[at-1] == '/') {
			continue
		}
		if plainMention.MatchString(words[at+1:]) {
			edits = append(edits, edit{at: at + 1, text: joiner})
		}
	}
	return edits
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
