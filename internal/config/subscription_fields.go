package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/prose"
	"github.com/google/shlex"
)

var (
	shellOperator = regexp.MustCompile(`^(&&?|\|\|?|;|\d?[<>]>?(&\d)?)$`)
	variableName  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// ParseCommand splits a line into arguments at spaces outside quotes. No shell reads it.
func ParseCommand(line string) ([]string, error) {
	command, err := shlex.Split(line)
	if err != nil || len(command) == 0 {
		return nil, fmt.Errorf("%q is no command; name a program and its arguments, and close each quote", line)
	}
	if strings.Contains(command[0], "=") || slices.ContainsFunc(command, shellOperator.MatchString) {
		return nil, fmt.Errorf("%q needs a shell, and none reads it; give each command by itself, or write: "+
			"sh -c '…'", line)
	}
	return command, nil
}

// ParseVariable reads the name of an environment variable. Its error leaves the text out, which may be a key.
func ParseVariable(text string) (string, error) {
	if !variableName.MatchString(text) {
		return "", errors.New("give a variable's name alone, such as ANTHROPIC_API_KEY; its value is never stored")
	}
	return strings.ToUpper(text), nil
}

// ParsePattern reads a path or pattern inside a checkout.
func ParsePattern(text string) (string, error) {
	pattern := filepath.ToSlash(filepath.Clean(text))
	first, _, _ := strings.Cut(pattern, "/")
	if _, err := filepath.Match(pattern, ""); err != nil || !filepath.IsLocal(pattern) || pattern == "." ||
		strings.EqualFold(first, ".git") || prose.OneLine(pattern) != pattern {
		return "", fmt.Errorf(
			"%q is not allowed; give a path or pattern inside the checkout, such as .env or config/*.local", text)
	}
	return pattern, nil
}

// ParseWebhook reads the address of a webhook. Its error leaves the text out, which may hold a secret.
func ParseWebhook(text string) (string, error) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return "", errors.New("this is no address; write it like https://agents.example.com/wake")
	}
	local := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	if address.Scheme != "https" && (address.Scheme != "http" || !local) {
		return "", errors.New("prompts would travel unencrypted; use https, or http on this machine only")
	}
	return text, nil
}
