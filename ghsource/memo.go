package ghsource

import "sync"

// memo is a map that parallel reads share. A key that is not in it has the zero value.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K) V {
	entry, _ := m.entries.Load(key)
	value, _ := entry.(V)
	return value
}

func (m *memo[K, V]) set(key K, value V) { m.entries.Store(key, value) }
