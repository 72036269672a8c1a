// Package secrets finds credentials in text, by the rules of gitleaks and by
// exact values. Begin with [New]. Nothing in the text can switch a rule off.
package secrets

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"
)

const (
	// Known is the rule of a finding that is one of the scanner's exact values.
	Known = "known-value"
	// Mask stands where [Scanner.Redact] took a secret out.
	Mask = "[redacted]"

	// A shorter value would be found in ordinary text.
	shortestKnown = 8
	// So much of a shortened key is looked for.
	shortestEnd, longestEnd = 6, 128
)

// Scanner is safe for concurrent use. A nil one has the rules and no exact values.
type Scanner struct {
	known []string // each value in each of its encodings
	keys  []string // those of the values that are one long word
}

// Finding is where a secret stands. It does not hold the secret, so it can be shown.
type Finding struct {
	Rule       string
	Line       int // from 1
	Start, End int // in bytes
}

// New returns a scanner that also knows these values. It ignores those under eight bytes.
func New(known ...string) *Scanner { return (*Scanner)(nil).With(known...) }

// With returns a scanner that knows further values.
func (s *Scanner) With(known ...string) *Scanner {
	var forms, keys []string
	if s != nil {
		forms, keys = slices.Clone(s.known), slices.Clone(s.keys)
	}
	for _, value := range known {
		if value = strings.TrimSpace(value); len(value) >= shortestKnown {
			forms = append(forms, encodings(value)...)
		}
		if looksRandom(value) {
			keys = append(keys, value)
		}
	}
	slices.Sort(forms)
	return &Scanner{known: slices.Compact(forms), keys: keys}
}

// encodings includes base64 at each of the three offsets that a value can have in a longer text.
func encodings(value string) []string {
	forms := []string{value, url.QueryEscape(value), hex.EncodeToString([]byte(value))}
	for offset := range 3 {
		padded := append(make([]byte, offset), value...)
		// The characters at both ends also depend on the neighbouring bytes.
		from, to := (offset*8+5)/6, len(padded)*8/6
		forms = append(forms, base64.StdEncoding.EncodeToString(padded)[from:to],
			base64.URLEncoding.EncodeToString(padded)[from:to])
	}
	return forms
}

// Find returns the secrets in a text, in order and without overlaps. The path is empty if the text is no file.
func (s *Scanner) Find(path, text string) []Finding {
	all := append(s.findKnown(text), defaultRules().find(path, text)...)
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	var findings []Finding
	line, counted := 1, 0
	for _, finding := range all {
		if last := len(findings) - 1; last >= 0 && finding.Start < findings[last].End {
			findings[last].End = max(findings[last].End, finding.End)
			continue
		}
		line, counted = line+strings.Count(text[counted:finding.Start], "\n"), finding.Start
		finding.Line = line
		findings = append(findings, finding)
	}
	return findings
}

func (s *Scanner) findKnown(text string) (findings []Finding) {
	if s == nil {
		return nil
	}
	for _, form := range s.known {
		for _, at := range indexes(text, form) {
			findings = append(findings, Finding{Rule: Known, Start: at, End: at + len(form)})
		}
	}
	return findings
}

// Redact returns the text with [Mask] in the place of each secret.
func (s *Scanner) Redact(text string) string {
	var clean strings.Builder
	done := 0
	for _, finding := range s.Find("", text) {
		clean.WriteString(text[done:finding.Start] + Mask)
		done = finding.End
	}
	return s.maskEnds(clean.String() + text[done:])
}

// maskEnds hides the start and the end of a key, which test runners print with dots between them.
func (s *Scanner) maskEnds(text string) string {
	if s == nil || !strings.Contains(text, "...") {
		return text
	}
	for _, key := range s.keys {
		for size := min(len(key), longestEnd); size >= shortestEnd; size-- {
			text = strings.ReplaceAll(text, key[:size]+"...", Mask+"...")
			text = strings.ReplaceAll(text, "..."+key[len(key)-size:], "..."+Mask)
		}
	}
	return text
}

func indexes(text, part string) (found []int) {
	for from := 0; ; from += len(part) {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return found
		}
		from += at
		found = append(found, from)
	}
}
