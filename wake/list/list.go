package list

import (
	"cmp"
	"maps"
	"slices"
)

// With returns list and item in a new array.
func With[T any](list []T, item T) []T { return append(list[:len(list):len(list)], item) }

// Without returns, in a new array, the items of list that do not match.
func Without[T any](list []T, matches func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if !matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// CloneMap is [maps.Clone], but never returns nil.
func CloneMap[K comparable, V any](m map[K]V) map[K]V {
	clone := make(map[K]V, len(m))
	maps.Copy(clone, m)
	return clone
}

// Newest searches a list that is oldest first.
func Newest[T any](list []T, matches func(T) bool) (found T, ok bool) {
	for _, entry := range slices.Backward(list) {
		if matches(entry) {
			return entry, true
		}
	}
	return found, false
}

// Only returns, in a new array, the items of list that match.
func Only[T any](list []T, matches func(T) bool) []T {
	return Without(list, func(item T) bool { return !matches(item) })
}

// Find returns the first item that matches.
func Find[T any](list []T, matches func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i], true
	}
	return found, false
}

// Map returns what convert makes of each item.
func Map[T, U any](list []T, convert func(T) U) (converted []U) {
	converted = slices.Grow(converted, len(list))
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

// Head returns the first n items, or all if there are fewer.
func Head[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// Tail returns the last n items, or all if there are fewer.
func Tail[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// SortedSet returns a new list that has each item once, in order.
func SortedSet[T cmp.Ordered](list []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(list)))
}
