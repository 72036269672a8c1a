package sandbox

import (
	"maps"
	"slices"
	"time"
)

func find[T any](list []T, match func(T) bool) (found T) {
	if index := slices.IndexFunc(list, match); index >= 0 {
		return list[index]
	}
	return found
}

// filter always returns a new slice, which the caller may sort.
func filter[T any](list []T, keep func(T) bool) []T {
	kept := []T{}
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

func without[T comparable](list []T, unwanted T) []T {
	return filter(list, func(element T) bool { return element != unwanted })
}

func convert[From, To any](list []From, to func(From) To) []To {
	converted := make([]To, len(list))
	for i, element := range list {
		converted[i] = to(element)
	}
	return converted
}

// sortedByTime returns a sorted copy. Ties keep the order of creation, and are
// reversed with the rest.
func sortedByTime[T any](list []T, when func(T) time.Time, descending bool) []T {
	sorted := slices.Clone(list)
	slices.SortStableFunc(sorted, func(a, b T) int { return when(a).Compare(when(b)) })
	if descending {
		slices.Reverse(sorted)
	}
	return sorted
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func isOneOf[T comparable](value T, allowed ...T) bool { return slices.Contains(allowed, value) }

func count[T any](list []T, match func(T) bool) int { return len(filter(list, match)) }

func last[T any](list []T) T { return list[len(list)-1] }

func itself[T any](value T) T { return value }

// include adds element to a list that lacks it, and reports whether it did.
func include[T comparable](list *[]T, element T) bool {
	isNew := !slices.Contains(*list, element)
	if isNew {
		*list = append(*list, element)
	}
	return isNew
}

func add[T any](list *[]T, element T) { *list = append(*list, element) }

func remove[T comparable](list *[]T, unwanted T) { *list = without(*list, unwanted) }

// combination says how the values given in a request change a set.
type combination[T comparable] func(current, given []T) []T

func union[T comparable](current, given []T) []T { return slices.Concat(current, given) }
func replacement[T comparable](_, given []T) []T { return given }

func difference[T comparable](current, given []T) []T {
	return filter(current, func(element T) bool { return !slices.Contains(given, element) })
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
