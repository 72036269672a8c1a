package schedule

import "time"

// Commits come in bursts, and a decision that has had to read GitHub leaves time for another to come between.
const slowDecision, burstWithin = 300 * time.Millisecond, 30 * time.Second

// LooksBeforePush reports whether it pays to ask where the state branch is before pushing to it.
func LooksBeforePush(deciding, sinceLastCommit time.Duration) bool {
	return deciding > slowDecision && sinceLastCommit < burstWithin
}
