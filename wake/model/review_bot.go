package model

import (
	"slices"
	"strconv"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/prose"
)

// CopilotReviewer is the account under which Copilot reviews.
const CopilotReviewer Login = "copilot-pull-request-reviewer" + BotSuffix

// knownReviewBots only serves to catch typos. Any App may be listed.
var knownReviewBots = []string{
	"coderabbitai", "copilot", "copilot-pull-request-reviewer", "chatgpt-codex-connector", "cursor",
	"gemini-code-assist", "greptile-apps", "sourcery-ai",
}

// ParseReviewBot reads an App's name, with or without [bot]. A person of that name is never meant.
func ParseReviewBot(text string) (Login, error) {
	login, err := ParseLogin(text)
	switch near, alike := prose.Closest(login.handle(), knownReviewBots); {
	case err != nil:
		return "", err
	case login.handle() == "copilot":
		return CopilotReviewer, nil
	case alike && near != login.handle() && !login.IsBot():
		return "", fault.Misused.Errorf("%q is no known review bot; did you mean %s? If not, write \"%s%s\"", text,
			near, login, BotSuffix)
	}
	return Login(login.handle() + BotSuffix), nil
}

// AsReviewBot is the reverse of [ParseReviewBot].
func (l Login) AsReviewBot() string {
	if l == CopilotReviewer {
		return "copilot"
	} else if _, err := ParseReviewBot(l.handle()); err != nil {
		return strconv.Quote(string(l))
	}
	return l.handle()
}

// IsReviewBot reports whether the config lists a bot. REST gives Copilot's comments on a diff to its coding agent.
func (c Config) IsReviewBot(login Login) bool {
	return slices.Contains(c.ReviewBots, login) || login == Copilot && slices.Contains(c.ReviewBots, CopilotReviewer)
}
