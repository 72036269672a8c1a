package list_test

import (
	"slices"
	"testing"

	"example.com/gh-wake/wake/list"
)

func even(n int) bool { return n%2 == 0 }

func TestAListIsMadeWithoutChangingTheOriginal(t *testing.T) {
	array := []int{1, 2, 3, 4, 5}
	numbers := array[:4] // with room, which append would write into
	for _, row := range []struct {
		name      string
		got, want []int
	}{
		{"With", list.With(numbers, 9), []int{1, 2, 3, 4, 9}},
		{"Without", list.Without(numbers, even), []int{1, 3}},
		{"Only", list.Only(numbers, even), []int{2, 4}},
		{"Map", list.Map(numbers, func(n int) int { return -n }), []int{-1, -2, -3, -4}},
		{"Head", list.Head(numbers, 2), []int{1, 2}},
		{"Head of too few", list.Head(numbers, 5), []int{1, 2, 3, 4}},
		{"Tail", list.Tail(numbers, 2), []int{3, 4}},
		{"Tail of too few", list.Tail(numbers, 5), []int{1, 2, 3, 4}},
		{"the original", array, []int{1, 2, 3, 4, 5}},
	} {
		if !slices.Equal(row.got, row.want) {
			t.Errorf("%s: got %v, want %v", row.name, row.got, row.want)
		}
	}
}

func TestFindTakesTheFirstMatchAndNewestTheLast(t *testing.T) {
	for _, row := range []struct {
		numbers     []int
		first, last int
		found       bool
	}{
		{[]int{1, 2, 3, 4, 5}, 2, 4, true},
		{[]int{1, 3}, 0, 0, false},
		{nil, 0, 0, false},
	} {
		if got, found := list.Find(row.numbers, even); got != row.first || found != row.found {
			t.Errorf("Find in %v: got %d, %t", row.numbers, got, found)
		}
		if got, found := list.Newest(row.numbers, even); got != row.last || found != row.found {
			t.Errorf("Newest in %v: got %d, %t", row.numbers, got, found)
		}
	}
}

func TestAClonedMapCanBeWritten(t *testing.T) {
	for _, original := range []map[string]int{nil, {"a": 1}} {
		clone := list.CloneMap(original)
		if clone["b"] = 2; clone["a"] != original["a"] || original["b"] != 0 {
			t.Errorf("the original is %v, and its clone %v", original, clone)
		}
	}
}
