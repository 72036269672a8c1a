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

// Forget drops the answers that were kept. Whoever changes an item's record or the outbox, or ends a turn,
// must call it.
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
	Owed     []model.Lock // the records with kept mentions
	Plans    []model.Lock // the issues that wait for an agent's plan, or for its issues
	Errands  []model.Lock
	repos    []model.Repo // other than home
	// Turns has the agent whose turn works under a lock, also after its claim has ended.
	Turns map[model.Lock]model.Name
	// Unconfined has the running turns whose agents can act under a login.
	Unconfined []model.Work
}

// Records returns the index of the items' records.
func Records(w *World) *RecordIndex {
	if w.memo.records != nil {
		return w.memo.records
	}
	index := &RecordIndex{
		claims: map[model.Name][]model.Lock{}, Declines: map[model.Name][]model.Lock{},
		Turns: map[model.Lock]model.Name{},
	}
	for lock, work := range w.State.Work {
		if work.Claim != nil {
			index.claims[work.Claim.Agent] = append(index.claims[work.Claim.Agent], lock)
		}
		for _, decline := range work.Declines {
			index.Declines[decline.Agent] = append(index.Declines[decline.Agent], lock)
		}
		if work.Planning.UnderWay() {
			index.Plans = append(index.Plans, lock)
		}
		if work.Errand != nil {
			index.Errands = append(index.Errands, lock)
		}
		if len(work.Owed) > 0 {
			index.Owed = append(index.Owed, lock)
		}
		if repo := lock.Item.Repo; repo != w.Home && !slices.Contains(index.repos, repo) {
			index.repos = append(index.repos, repo)
		}
	}
	for name, state := range w.State.Agents {
		if state.Pulse.Live() {
			lock := state.Pulse.Claimed.Lock()
			index.Turns[lock] = name
			if span, ok := w.Work(lock).LastSpan(); ok && span.End == nil && !span.Confined {
				index.Unconfined = append(index.Unconfined, w.Work(lock))
			}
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

// groupBy indexes items by a key, and keeps their order.
func groupBy[K comparable, T any](items []T, keyOf func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		key := keyOf(item)
		groups[key] = append(groups[key], item)
	}
	return groups
}
