package world

import (
	"slices"

	"example.com/gh-wake/wake/model"
)

// memo keeps the answers that are the same for every agent, so that a tick works them out once.
type memo struct {
	owners  map[model.Ref]model.Name
	pulls   *pullSets
	records *RecordIndex
	others  map[any]any // by type; see MemoOf
}

// Forget drops the answers that were kept. Whoever changes an item's record or the outbox must call it.
func (w *World) Forget() { w.memo = memo{} }

// ForgetChains must be called when a chain ends, or gains or loses an issue.
func (w *World) ForgetChains() { w.placed, w.closed = nil, nil }

// MemoOf returns the one value of a type in which another package keeps its answers until the state changes.
func MemoOf[T any](w *World) *T {
	return Remember(&w.memo.others, any((*T)(nil)), func() any { return new(T) }).(*T)
}

// RecordIndex spares each agent a search through all of the items' records.
type RecordIndex struct {
	claims   map[model.Name][]model.Lock
	Declines map[model.Name][]model.Lock
	repos    []model.Repo // other than home
}

// Records returns the index of the items' records.
func Records(w *World) *RecordIndex {
	if w.memo.records != nil {
		return w.memo.records
	}
	index := &RecordIndex{claims: map[model.Name][]model.Lock{}, Declines: map[model.Name][]model.Lock{}}
	for lock, work := range w.State.Work {
		if work.Claim != nil {
			index.claims[work.Claim.Agent] = append(index.claims[work.Claim.Agent], lock)
		}
		for _, decline := range work.Declines {
			index.Declines[decline.Agent] = append(index.Declines[decline.Agent], lock)
		}
		if repo := lock.Item.Repo; repo != w.Home && !slices.Contains(index.repos, repo) {
			index.repos = append(index.repos, repo)
		}
	}
	w.memo.records = index
	return index
}

// Remember returns the answer that a map keeps for a key, and computes it the first time.
func Remember[K comparable, V any](answers *map[K]V, key K, compute func() V) V {
	answer, ok := (*answers)[key]
	if !ok {
		answer = compute()
		if *answers == nil {
			*answers = map[K]V{}
		}
		(*answers)[key] = answer
	}
	return answer
}
