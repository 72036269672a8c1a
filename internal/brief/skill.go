package brief

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/prose"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

const (
	maxSkills      = 5
	maxHeaderBytes = 4000

	// What a match is worth, and the least that counts.
	byLabel, byTitle, byBody, byDescription = 8, 4, 2, 1
	leastScore                              = 2
)

type skill struct {
	File
	name, description string
	labels, keywords  []string
	score             int
}

// readSkill takes the header off a SKILL.md. Without a readable one, the folder's name is all there is.
func readSkill(file File) skill {
	s := skill{File: file, name: path.Base(path.Dir(file.Path))}
	rest, opens := strings.CutPrefix(strings.TrimSpace(prose.Printable(file.Text)), "---\n")
	header, body, closes := strings.Cut(rest, "\n---")
	if !opens || !closes || len(header) > maxHeaderBytes {
		return s
	}
	s.Text = body
	// Only the tree is looked at, so no alias is ever expanded.
	parsed, err := parser.ParseBytes([]byte(header), 0)
	if err != nil || len(parsed.Docs) == 0 || parsed.Docs[0].Body == nil {
		return s
	}
	for _, node := range ast.Filter(ast.MappingValueType, parsed.Docs[0].Body) {
		entry, _ := node.(*ast.MappingValueNode)
		texts := list.Map(ast.Filter(ast.StringType, entry.Value), func(value ast.Node) string {
			return value.GetToken().Value
		})
		switch text := strings.Join(texts, ","); strings.ToLower(entry.Key.GetToken().Value) {
		case "name":
			s.name = cmp.Or(text, s.name)
		case "description":
			s.description = text
		case "labels":
			s.labels = strings.Split(text, ",")
		case "keywords":
			s.keywords = strings.Split(text, ",")
		}
	}
	return s
}

// phrase gives a text's words in lower case and without a plural's ending, with a space around each.
func phrase(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	for i, word := range words {
		if len(word) > 3 {
			words[i] = strings.TrimSuffix(strings.TrimSuffix(word, "s"), "e")
		}
	}
	return " " + strings.Join(words, " ") + " "
}

// Descriptions are full of these, and shorter words never count.
var commonWords = phrase(
	"about after also before change code could every file from have into issue make more need only other project " +
		"repository should skill task that their them then there these this used user using want what when where " +
		"which while will with work would your")

func (s skill) scoreFor(labels []string, title, body string) (score int) {
	for _, label := range labels {
		last := label[strings.LastIndexAny(label, ":/")+1:] // as in area/search
		if slices.ContainsFunc(append([]string{s.name}, s.labels...), func(own string) bool {
			return prose.SameName(own, label) || prose.SameName(own, last)
		}) {
			score += byLabel
		}
	}
	for _, keyword := range append([]string{s.name}, s.keywords...) {
		switch wanted := phrase(keyword); {
		case strings.TrimSpace(wanted) == "":
		case strings.Contains(title, wanted):
			score += byTitle
		case strings.Contains(body, wanted):
			score += byBody
		}
	}
	for _, word := range slices.Compact(slices.Sorted(strings.FieldsSeq(phrase(s.description)))) {
		if padded := " " + word + " "; len(word) > 3 && !strings.Contains(commonWords, padded) &&
			strings.Contains(title, padded) {
			score += byDescription
		}
	}
	return score
}

// match returns the skills that suit an item, the best first.
func match(files []File, m material.Material) (matched []skill) {
	title, body := phrase(m.Turn.Entry.Title), phrase(m.Body)
	for _, file := range files {
		s := readSkill(file)
		known := slices.ContainsFunc(matched, func(other skill) bool { return other.name == s.name })
		if s.score = s.scoreFor(m.Labels, title, body); s.score >= leastScore && !known {
			matched = append(matched, s)
		}
	}
	slices.SortStableFunc(matched, func(a, b skill) int { return b.score - a.score })
	return list.Head(matched, maxSkills)
}
