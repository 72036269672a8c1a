package night

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/times"
)

// Doing is what an agent did for a stretch of a [Night].
type Doing string

// The states of a timeline. Where several apply, the first counts.
const (
	DoingWork    Doing = "working"
	DoingHeld    Doing = "held"
	DoingLimited Doing = "limited" // work waited, and a limit or its hours kept it from that
	DoingWait    Doing = "waiting" // idle while work waited
	DoingNothing Doing = "idle"    // with no work that the log knows of
)

// Stretch is a span of time in one state.
type Stretch struct {
	Doing    Doing
	From, To time.Time
}

// timelineOf flattens stretches that overlap into ones that follow each other.
func timelineOf(stretches []Stretch) (timeline []Stretch) {
	type edge struct {
		at    time.Time
		doing Doing
		step  int
	}
	var edges []edge
	for _, s := range stretches {
		if s.To.After(s.From) {
			edges = append(edges, edge{s.From, s.Doing, 1}, edge{s.To, s.Doing, -1})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return a.at.Compare(b.at) })
	ranks, open := []Doing{DoingWork, DoingHeld, DoingLimited, DoingWait, DoingNothing}, map[Doing]int{DoingNothing: 1}
	for i := 1; i < len(edges); i++ {
		open[edges[i-1].doing] += edges[i-1].step
		top := ranks[slices.IndexFunc(ranks, func(d Doing) bool { return open[d] > 0 })]
		timeline = extendTimeline(timeline, Stretch{top, edges[i-1].at, edges[i].at})
	}
	return timeline
}

func extendTimeline(timeline []Stretch, next Stretch) []Stretch {
	switch last := len(timeline) - 1; {
	case !next.To.After(next.From):
	case last >= 0 && timeline[last].Doing == next.Doing:
		timeline[last].To = next.To
	default:
		return append(timeline, next)
	}
	return timeline
}

// clipTimeline cuts a timeline to a span, and pads it to the span's ends.
func clipTimeline(timeline []Stretch, from, to time.Time) (clipped []Stretch) {
	reached := from
	for _, s := range timeline {
		if s.From, s.To = times.Latest(s.From, from), times.Earliest(s.To, to); s.To.After(s.From) {
			clipped = extendTimeline(extendTimeline(clipped, Stretch{DoingNothing, reached, s.From}), s)
			reached = s.To
		}
	}
	return extendTimeline(clipped, Stretch{DoingNothing, reached, to})
}

// waitedBefore adds up the waiting that led to a turn. It looks past holds,
// since a backoff follows every pulse that went unanswered.
func waitedBefore(timeline []Stretch, turn time.Time) (waited time.Duration) {
	end, _ := slices.BinarySearchFunc(timeline, turn, func(s Stretch, t time.Time) int { return s.From.Compare(t) })
	for _, s := range slices.Backward(timeline[:end]) {
		if s.To.Before(turn) || s.Doing == DoingWork || s.Doing == DoingNothing {
			break
		}
		if s.Doing == DoingWait {
			waited += turn.Sub(s.From)
		}
		turn = s.From
	}
	return waited
}
