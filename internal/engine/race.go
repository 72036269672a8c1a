package engine

import (
	"context"
	"math/rand/v2"
	"time"

	"example.com/gh-wake/internal/pause"
)

const (
	// The window doubles with each loss, and after so many starts small again, or who has waited longest would try
	// least.
	raceRounds    = 4
	maxRaceWindow = 20 * time.Second
)

// raceWindow is the time over which the losers of a race spread out. It goes by
// what an attempt takes: on a slow line, a fixed pause would let them all collide again.
func raceWindow(attempt int, took time.Duration) time.Duration {
	return min(max(took, 40*time.Millisecond)*(1<<(attempt%raceRounds)), maxRaceWindow)
}

func giveWay(ctx context.Context, attempt int, took time.Duration) error {
	return pause.For(ctx, rand.N(raceWindow(attempt, took)))
}
