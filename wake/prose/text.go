package prose

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const maxReasonRunes = 300

const maxTypoLength = 2

// Printable keeps lines and tabs, and drops whatever could steer a terminal or hide text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\u2028' || r == '\u2029' || r == '\u0085':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\ufeff':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Clip shortens a text to the length of a reason.
func Clip(text string) string {
	if runes := []rune(text); len(runes) > maxReasonRunes {
		return string(runes[:maxReasonRunes-1]) + "…"
	}
	return text
}

// OneLine replaces line breaks and control characters, so that somebody's
// text cannot steer a terminal or pose as a line of ours.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// SameName reports whether two names of a field or option are the same,
// whatever their case, spacing or emoji.
func SameName(a, b string) bool {
	if keyA, keyB := nameKey(a), nameKey(b); keyA != "" || keyB != "" {
		return keyA == keyB
	}
	return a == b
}

var shortcode = regexp.MustCompile(`:[a-z0-9_+-]+:`)

func nameKey(name string) string {
	if strings.Contains(name, ":") {
		name = shortcode.ReplaceAllString(name, "")
	}
	return lowerLettersAndDigits(name, "")
}

// lowerLettersAndDigits drops every other character, unless it is one of those to keep.
func lowerLettersAndDigits(text, keep string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(keep, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Plural returns a number with its noun, as in "2 turns".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Cut shortens a text to a number of bytes, and shows that it did.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

// Closest returns the option that a typo probably meant.
func Closest(typed string, options []string) (best string, ok bool) {
	least := min(maxTypoLength, len(typed)-1) + 1
	for _, option := range options {
		if len(typed) > utf8.UTFMax*(len(option)+maxTypoLength) {
			continue // too long for a typo, and slow to compare
		}
		if distance := levenshtein.ComputeDistance(typed, option); distance < least {
			best, least, ok = option, distance, true
		}
	}
	return best, ok
}

// Sentence ends a text with a full stop, unless it has an end of its own.
func Sentence(text string) string {
	if strings.TrimRight(text, ".?!…") != text {
		return text
	}
	return text + "."
}
