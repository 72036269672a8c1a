package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/prose"
)

// parsed reads a single value, and reports the parser's error at its position.
func parsed[T any](v value, parse func(string) (T, error)) T {
	before := len(v.doc.problems)
	result, err := parse(v.text())
	if err != nil && len(v.doc.problems) == before {
		v.fail("%s: %v", v.name, err)
	}
	return result
}

func each[T any](v value, parse func(string) (T, error)) []T {
	return list.Map(v.items(), func(item value) T { return parsed(item, parse) })
}

func into[T any](target *T, parse func(string) (T, error)) func(value) {
	return func(v value) { *target = parsed(v, parse) }
}

func (v value) texts() []string {
	texts := []string{}
	for _, item := range v.items() {
		if text := item.text(); !v.isList() && strings.Contains(text, ",") {
			v.fail("%s must be a list; write it in brackets: [%s]", v.name, prose.OneLine(text))
		} else if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func numberIn(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		count, err := strconv.Atoi(text)
		if err != nil || count < least || count > most {
			return 0, fmt.Errorf("%q is not allowed; use a whole number from %d to %d", text, least, most)
		}
		return count, nil
	}
}

func choice[T ~string](v value, options []T) T {
	return parsed(v, func(text string) (T, error) { return parseChoice(text, options) })
}

func parseChoice[T ~string](text string, options []T) (T, error) {
	if choice := T(strings.ToLower(text)); slices.Contains(options, choice) {
		return choice, nil
	}
	return "", fmt.Errorf("%q is not allowed; use %s", text, oneOf(options))
}
