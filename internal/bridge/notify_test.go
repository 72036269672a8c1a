package bridge

import (
	"testing"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

func TestANotificationHasTheReadersClock(t *testing.T) {
	event := model.Event{Outcome: string(model.WaitHold), Agent: "ada", Detail: "held until 2030-01-07T11:20:00Z"}
	want := "gh-wake: ada waits for a person: held until 2030-01-07 11:20 UTC. Next: gh wake resume ada"
	if got := notification(event, times.UTC); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
