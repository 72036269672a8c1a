package harness

import (
	"context"

	"example.com/gh-wake/wake/model"
)

// AwaitCheckins follows a turn that runs out of our sight. That its prompt was
// accepted proves nothing, so only the agent's own check-in starts it.
func AwaitCheckins(ctx context.Context, job Job) Report {
	for {
		select {
		case <-ctx.Done():
			return Report{Outcome: model.TurnFailed, Detail: "it never checked in at its turn's end", GoesOn: true}
		case edge := <-job.Edges:
			job.Started("")
			if edge == model.TurnEnd {
				return Report{Outcome: model.Finished}
			}
		}
	}
}
