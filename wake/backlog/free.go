package backlog

import (
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

const (
	// Details cost points, so they are read a batch at a time from the top of
	// the ranking, and only as far as somebody needs them.
	firstBatch, detailBatch = 40, 100
	// A ranking this short is read whole, which makes the counts exact.
	shortRanking = 200
)

// examineMore reads the next batch of details. It reports false at the end of
// the ranking, and while details are awaited.
func examineMore(w *world.World, b *world.Board, limit int) bool {
	end := min(b.Examined+detailBatch, len(b.Ranked), limit)
	if b.Examined == 0 {
		end = min(end, firstBatch)
	}
	if len(b.Ranked) <= shortRanking || limit > MaxExamined {
		end = len(b.Ranked)
	}
	if b.Examined >= end || b.Examined > 0 && w.LacksFacts() {
		return false
	}
	for _, card := range b.Ranked[b.Examined:end] {
		world.RankedItem(w, *card)
	}
	b.Examined = end
	return true
}

// FreeItems returns the first n items that anyone could pick up and that are wanted.
func FreeItems(w *world.World, n int, wanted func(model.Item) bool) []model.Item {
	b := w.LoadBoard()
	if b == nil {
		return nil
	}
	limit := max(n, MaxExamined)
	var free []model.Item
	for i := 0; len(free) < n && (i < b.Examined || examineMore(w, b, limit)); i++ {
		if item, ok := world.RankedItem(w, *b.Ranked[i]); ok && wanted(item) && Obstacle(w, item).Kind == "" {
			free = append(free, item)
		}
	}
	return free
}
