package config

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/wake/prose"
)

func textInto(target *string) func(value) { return func(v value) { *target = v.text() } }

func listInto(target *[]string) func(value) {
	return func(v value) {
		*target = []string{}
		for _, item := range v.items() {
			if text := item.text(); !v.isList() && strings.Contains(text, ",") {
				v.fail("%s must be a list; write it in brackets: [%s]", v.name, prose.OneLine(text))
			} else if text != "" {
				*target = append(*target, text)
			}
		}
	}
}

func parsedInto[T any](target *T, parse func(string) (T, error)) func(value) {
	return func(v value) {
		before := len(v.doc.problems)
		parsed, err := parse(v.text())
		if err == nil {
			*target = parsed
		} else if len(v.doc.problems) == before {
			v.fail("%s: %v", v.name, err)
		}
	}
}

func eachInto[T any](target *[]T, parse func(string) (T, error)) func(value) {
	return func(v value) {
		for _, item := range v.items() {
			*target = append(*target, *new(T))
			parsedInto(&(*target)[len(*target)-1], parse)(item)
		}
	}
}

func choiceInto[T ~string](target *T, options ...T) func(value) {
	return parsedInto(target, func(text string) (T, error) { return parseChoice(text, options) })
}

func parseChoice[T ~string](text string, options []T) (T, error) {
	if choice := T(strings.ToLower(text)); slices.Contains(options, choice) {
		return choice, nil
	}
	return "", fmt.Errorf("%q is not allowed; use %s", text, oneOf(options))
}
