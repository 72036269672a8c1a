package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

const maxCount = 1_000_000

// ParseSwitch reads on or off, in any of their usual spellings.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "true", "yes":
		return true, nil
	case "off", "false", "no":
		return false, nil
	}
	return false, fmt.Errorf("%q is not allowed; use on or off", text)
}

func parseDollars(text string) (model.Dollars, error) {
	if on, err := ParseSwitch(text); err == nil && !on {
		return model.NoMoneyLimit, nil
	}
	sum, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || !(sum >= 0.01 && sum <= maxCount) {
		return 0, fmt.Errorf("%q is not allowed; use a sum of dollars from 0.01 to %d, such as 20 or 7.50, or off",
			text, maxCount)
	}
	return model.Dollars(sum), nil
}

var (
	branchPattern = regexp.MustCompile(`^[\w][\w.+@-]*(/[\w][\w.+@-]*)*$`)
	// A family or account ends up in tables and on the state branch.
	// Its length is checked apart, since a counted class of all letters compiles to megabytes.
	wordPattern = regexp.MustCompile(`^[\pL\pN][\pL\pN_.@+ -]*$`)
)

func parseBranch(text string) (string, error) {
	if !branchPattern.MatchString(text) || strings.Contains(text, "..") || strings.HasSuffix(text, ".") ||
		strings.HasSuffix(text, ".lock") || len(text) > 200 {
		return "", fmt.Errorf("%q is no branch name; use letters, digits, dots, dashes and slashes", text)
	}
	return text, nil
}

// ParseWord reads the name of a model family or a vendor account.
func ParseWord[T ~string](text string) (T, error) {
	text = strings.TrimSpace(text)
	if text != "" && (utf8.RuneCountInString(text) > 64 || !wordPattern.MatchString(text)) {
		return "", fault.Misused.Errorf("%q is no name; use up to 64 letters, digits, dots and dashes", text)
	}
	return T(strings.ToLower(text)), nil
}

var amount = regexp.MustCompile(`(?i)^(\d{1,9})\s*(kb?|%|)$`)

// parseAmount multiplies out a k, and reports a percent sign.
func parseAmount(text string) (count int64, percent bool) {
	match := amount.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	count, _ = strconv.ParseInt(match[1], 10, 64) // the pattern allows only digits
	if match[2] != "" && match[2] != "%" {
		count *= 1000
	}
	return count, match[2] == "%"
}

func parseContext(text string) (model.ContextLimit, error) {
	switch count, percent := parseAmount(text); {
	case strings.EqualFold(text, "off"):
		return model.ContextLimit{}, nil
	case percent && count >= 1 && count <= 100:
		return model.ContextLimit{Percent: int(count)}, nil
	case !percent && count >= 1000:
		return model.ContextLimit{Tokens: count}, nil
	}
	return model.ContextLimit{}, fmt.Errorf(
		"%q is not allowed; use a share of the window such as 80%%, at least 1000 tokens such as 150k, or off", text)
}

func parseReports(text string) (*bool, error) {
	if strings.EqualFold(text, "private") {
		return nil, nil
	}
	on, err := ParseSwitch(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not allowed; use on, off or private", text)
	}
	return &on, nil
}

func within(text string, limit int) (string, error) {
	if utf8.RuneCountInString(text) > limit {
		return "", fmt.Errorf("this has more than %d characters; shorten it", limit)
	}
	return text, nil
}

// parseTime reads a time, which may end in an offset or in the name of a zone.
func parseTime(text string) (at time.Time, zoneless bool, err error) {
	zone, zoneless := time.UTC, true
	if i := strings.LastIndexByte(text, ' '); i > 0 && !strings.Contains(text[i:], ":") {
		if zone, err = parseZone(text[i+1:]); err != nil {
			return at, false, err
		}
		text, zoneless = text[:i], false
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly,
	} {
		at, err = time.ParseInLocation(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1), zone)
		if err == nil && at.Year() > 0 && at.Year() < 9999 {
			return at.UTC(), zoneless && !strings.HasSuffix(layout, "Z07:00"), nil
		}
	}
	return time.Time{}, false, errors.New(
		"this is no time; write it like 2026-03-01, 2026-03-01T09:00+01:00 or 2026-03-01 09:00 Europe/Berlin")
}
