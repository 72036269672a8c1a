package markdown

import (
	"regexp"
	"strings"

	"example.com/gh-wake/wake/model"
)

// What gh-wake posts for an agent starts with the agent's tag and the write's key. Its own comments
// end with the key. A mark anywhere else may be somebody's text, and means nothing.
var (
	relayedPattern = regexp.MustCompile(
		`^<!-- gh-wake:agent=(\S+)(?: verdict=(approve|request-changes))? -->\r?\n<!-- gh-wake:key=([\w-]+)(?: head=(\w+))? -->`)
	lastKeyPattern = regexp.MustCompile(`^<!-- gh-wake:key=([\w-]+) -->$`)
)

// KeyMark returns the hidden line by which a write is found again.
func KeyMark(key string) string { return "<!-- gh-wake:key=" + key + " -->" }

// HasKey reports whether a text holds the mark of a write, wherever an edit has moved it.
func HasKey(body, key string) bool { return strings.Contains(body, "<!-- gh-wake:key="+key+" ") }

// IsRelayed reports whether a text is marked as one that gh-wake has posted for an agent.
func IsRelayed(body string) bool { return strings.Contains(body, "<!-- gh-wake:key=") }

// RelayMark returns the hidden lines that start what gh-wake posts for an agent.
// A verdict comes with the commit that it is about.
func RelayMark(w model.Write, verdict model.Verdict, head string) string {
	key := w.Key
	if head != "" {
		key += " head=" + head
	}
	return Tag(w.Agent, verdict) + "\n" + KeyMark(key)
}

// relayedSpeech reads a [RelayMark], whatever Markdown follows it.
func relayedSpeech(body string) model.Speech {
	match := relayedPattern.FindStringSubmatch(body)
	if match == nil {
		return model.Speech{}
	}
	name, err := model.ParseName(match[1])
	if err != nil {
		return model.Speech{}
	}
	return model.Speech{Tagged: name, Verdict: model.Verdict(match[2]), Key: match[3], Head: match[4]}
}

func lastKey(body string) string {
	body = strings.TrimSpace(body)
	if match := lastKeyPattern.FindStringSubmatch(body[strings.LastIndexByte(body, '\n')+1:]); match != nil {
		return match[1]
	}
	return ""
}
