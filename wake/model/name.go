package model

import (
	"regexp"
	"strings"

	"example.com/gh-wake/wake/fault"
)

// BotSuffix ends the login of a GitHub App.
const BotSuffix = "[bot]"

// Name is an agent's name, in lower case.
type Name string

// Login is a GitHub account, in lower case. A bot's ends in [bot], so that it
// stays distinct from a person of the same name. A deleted account is empty.
type Login string

var (
	namePattern  = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,63}$`)
	loginPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*(\[bot\])?$`)
)

func fold(text string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "@")
}

// ParseName reads an agent's name, whatever its case, @ or [bot].
func ParseName(text string) (Name, error) {
	name := strings.TrimSuffix(fold(text), BotSuffix)
	if !namePattern.MatchString(name) {
		return "", fault.Misused.Errorf("%q is no agent name; "+
			"use up to 64 letters (a to z), digits, dots, dashes or underscores, starting with a letter or digit", text)
	}
	return Name(name), nil
}

// ParseLogin reads a login as people type it: Ada, @ada, ada[bot] or app/ada.
func ParseLogin(text string) (Login, error) {
	folded := fold(text)
	if app, ok := strings.CutPrefix(folded, "app/"); ok {
		folded = app + BotSuffix
	}
	if !loginPattern.MatchString(folded) || len(strings.TrimSuffix(folded, BotSuffix)) > longestName {
		return "", fault.Misused.Errorf("%q is no GitHub login; write it as name, or name[bot] for an App", text)
	}
	return Login(folded), nil
}

// LoginOf returns the login of an account as one of GitHub's APIs reports it.
func LoginOf(login string, bot bool) Login {
	folded := fold(login)
	switch {
	case folded == "" || folded == "ghost":
		return ""
	case bot && folded == "copilot":
		return Copilot // as REST spells it
	case bot && !strings.HasSuffix(folded, BotSuffix):
		return Login(folded + BotSuffix)
	}
	return Login(folded)
}

// IsBot reports whether the account is an App's.
func (l Login) IsBot() bool { return strings.HasSuffix(string(l), BotSuffix) }

// handle is what follows the @ in a mention.
func (l Login) handle() string { return strings.TrimSuffix(string(l), BotSuffix) }

// ParseNames reads names that are separated by commas or spaces.
func ParseNames(text string) ([]Name, error) {
	var names []Name
	for _, field := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		name, err := ParseName(field)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, nil
}

// ActionsBot is who a workflow's own token acts as.
const ActionsBot Login = "github-actions[bot]"
