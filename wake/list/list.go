package list

import (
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
