// Package lists holds the sandbox's small tools for slices. Filter and Map never return nil, which JSON would show
// as null.
package lists

import (
	"maps"
	"slices"
	"strings"
	"time"
)

func Find[T any](list []T, match func(T) bool) (found T) {
	if index := slices.IndexFunc(list, match); index >= 0 {
		return list[index]
	}
	return found
}

// Filter always returns a new slice, which the caller may sort.
func Filter[T any](list []T, keep func(T) bool) []T {
	kept := []T{}
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

func Without[T comparable](list []T, unwanted T) []T {
	return Filter(list, func(element T) bool { return element != unwanted })
}

func Map[From, To any](list []From, to func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = to(element)
	}
	return converted
}

// SortedByTime returns a sorted copy. Ties keep the order of creation, and are
// reversed with the rest.
func SortedByTime[T any](list []T, when func(T) time.Time, descending bool) []T {
	sorted := slices.Clone(list)
	slices.SortStableFunc(sorted, func(a, b T) int { return when(a).Compare(when(b)) })
	if descending {
		slices.Reverse(sorted)
	}
	return sorted
}

func SortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func IsOneOf[T comparable](value T, allowed ...T) bool { return slices.Contains(allowed, value) }

func Count[T any](list []T, match func(T) bool) int { return len(Filter(list, match)) }

func Last[T any](list []T) T { return list[len(list)-1] }

func Itself[T any](value T) T { return value }

// Include adds element to a list that lacks it, and reports whether it did.
func Include[T comparable](list *[]T, element T) bool {
	isNew := !slices.Contains(*list, element)
	if isNew {
		*list = append(*list, element)
	}
	return isNew
}

func Add[T any](list *[]T, element T) { *list = append(*list, element) }

func Remove[T comparable](list *[]T, unwanted T) { *list = Without(*list, unwanted) }

// Combination says how the values given in a request change a set.
type Combination[T comparable] func(current, given []T) []T

func Union[T comparable](current, given []T) []T { return slices.Concat(current, given) }

func Replacement[T comparable](_, given []T) []T { return given }

func Difference[T comparable](current, given []T) []T {
	return Filter(current, func(element T) bool { return !slices.Contains(given, element) })
}

func Reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
