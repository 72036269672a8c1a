package secrets

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// Only the rules of gitleaks are used. Its detector obeys comments in the
// scanned text, and would compile every rule whenever this program starts.
var defaultRules = sync.OnceValue(func() *ruleSet {
	var set ruleSet
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &set); err != nil {
		panic("the built-in rules for secrets cannot be read: " + err.Error())
	}
	return &set
})

const (
	// genericRule guesses from a variable's name, so it is the one that lock files and images set off.
	genericRule = "generic-api-key"

	// A rule is tried only this near to one of its keywords, in bytes.
	reachBack, reachInLine, reachOverLines = 200, 4 << 10, 16 << 10
)

type ruleSet struct {
	Allowlist allowlist
	Rules     []*rule
}

type rule struct {
	ID          string
	Regex, Path pattern
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []allowlist
}

type allowlist struct {
	Condition, RegexTarget string
	Paths, Regexes         []pattern
	Stopwords              []string
}

// pattern is compiled when it is first needed.
type pattern struct {
	source   string
	compiled func() *regexp.Regexp
}

func (p *pattern) UnmarshalText(text []byte) error {
	source := string(text)
	*p = pattern{source, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
	return nil
}

func anyMatches(patterns []pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.compiled().MatchString(text) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// candidate is a match with its surroundings.
type candidate struct{ path, line, match, secret string }

func (set *ruleSet) find(path, text string) (findings []Finding) {
	lower := lowerASCII(text)
	everywhere := allowlist{Regexes: set.Allowlist.Regexes, Stopwords: set.Allowlist.Stopwords}
	for _, r := range set.Rules {
		switch {
		case r.Path.source != "" && !r.Path.compiled().MatchString(path):
		case r.Regex.source == "":
			findings = append(findings, Finding{Rule: r.ID, End: len(text)})
		case r.ID == genericRule && path != "" && anyMatches(set.Allowlist.Paths, path):
		default:
			for _, window := range r.windows(lower) {
				findings = append(findings, r.find(path, text, window, everywhere)...)
			}
		}
	}
	return findings
}

func (r *rule) find(path, text string, window [2]int, everywhere allowlist) (findings []Finding) {
	part := text[window[0]:window[1]]
	for _, groups := range r.Regex.compiled().FindAllStringSubmatchIndex(part, -1) {
		start, end := r.secret(groups)
		found := candidate{path, lineAround(part, start, end), part[groups[0]:groups[1]], part[start:end]}
		allows := func(list allowlist) bool { return list.allows(found) }
		if entropy(found.secret) > r.Entropy && !allows(everywhere) && !slices.ContainsFunc(r.Allowlists, allows) {
			findings = append(findings, Finding{Rule: r.ID, Start: window[0] + start, End: window[0] + end})
		}
	}
	return findings
}

// secret picks the rule's group, else the first that matched, else the whole match.
func (r *rule) secret(groups []int) (start, end int) {
	for i := 2 * max(r.SecretGroup, 1); i < len(groups); i += 2 {
		if groups[i+1] > groups[i] {
			return groups[i], groups[i+1]
		}
	}
	return groups[0], groups[1]
}

// windows returns the stretches of a text that are near the rule's keywords.
func (r *rule) windows(lower string) (windows [][2]int) {
	var hits []int
	for _, keyword := range r.Keywords {
		hits = append(hits, indexes(lower, strings.ToLower(keyword))...)
	}
	slices.Sort(hits)
	spansLines := containsAny(r.Regex.source, `[\s\S`, "(?s", `[\r\n]`)
	for _, hit := range hits {
		from, to := max(hit-reachBack, 0), min(hit+reachOverLines, len(lower))
		if !spansLines {
			from += strings.LastIndexByte(lower[from:hit], '\n') + 1
			to = endOfNextLine(lower[:min(hit+reachInLine, len(lower))], hit)
		}
		if last := len(windows) - 1; last >= 0 && from <= windows[last][1] {
			windows[last][1] = max(windows[last][1], to)
		} else {
			windows = append(windows, [2]int{from, to})
		}
	}
	return windows
}

// endOfNextLine reaches one line further, where a formatter puts a long value.
func endOfNextLine(text string, at int) int {
	for range 2 {
		next := strings.IndexByte(text[at:], '\n')
		if next < 0 {
			return len(text)
		}
		at += next + 1
	}
	return at
}

func (a allowlist) allows(c candidate) bool {
	target := c.secret
	switch a.RegexTarget {
	case "match":
		target = c.match
	case "line":
		target = c.line
	}
	byWord := containsAny(strings.ToLower(c.secret), a.Stopwords...)
	byPath, byText := anyMatches(a.Paths, c.path), anyMatches(a.Regexes, target)
	if a.Condition == "AND" {
		return (byPath || a.Paths == nil) && (byText || a.Regexes == nil) && (byWord || a.Stopwords == nil)
	}
	return byPath || byText || byWord
}

func lineAround(text string, start, end int) string {
	from, to := max(start-reachInLine, 0), min(end+reachInLine, len(text))
	rest, _, _ := strings.Cut(text[end:to], "\n")
	return text[from+strings.LastIndexByte(text[from:start], '\n')+1 : end+len(rest)]
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) (bits float64) {
	var counts [256]float64
	for _, b := range []byte(text) {
		counts[b]++
	}
	for _, count := range counts {
		if share := count / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
