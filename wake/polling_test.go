package wake_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

// fleet returns the polling schedules of machines that each serve one agent.
func fleet(machines int, targets model.TargetSource, change func(model.State)) (bridges []schedule.Polling) {
	state := model.State{Agents: map[model.Name]model.AgentState{}}
	for i := range machines {
		state.Agents[model.Name(fmt.Sprint("a", i))] = model.AgentState{Routes: []model.Route{{Machine: fmt.Sprint("m", i)}}}
	}
	if change != nil {
		change(state)
	}
	for i := range machines {
		bridges = append(bridges, schedule.PollingOf(state, model.Config{Targets: model.Targets{Source: targets}}, fmt.Sprint("m", i)))
	}
	return bridges
}

// pace is how often some bridges do something in ten hours, and the longest that none does.
type pace struct {
	count int
	gap   time.Duration
}

func paceOf(bridges []schedule.Polling, next func(schedule.Polling, time.Time) time.Time) (p pace) {
	// The count starts when the bridges have found their slots.
	from := time.Date(2030, 1, 7, 9, 0, 30, 0, time.UTC)
	var times []time.Time
	for _, bridge := range bridges {
		for at := from.Add(-day); at.Before(from.Add(10 * hour)); at = next(bridge, at) {
			if !at.Before(from) {
				times = append(times, at)
			}
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	for i := range times[1:] {
		p.gap = max(p.gap, times[i+1].Sub(times[i]).Round(minute))
	}
	return pace{len(times), p.gap}
}

func TestBridgesTakeTurnsAtProbing(t *testing.T) {
	unanswered := func(s model.State) {
		s.Agents["a1"] = model.AgentState{Routes: s.Agents["a1"].Routes, Unanswered: true}
	}
	for _, row := range []struct {
		name    string
		bridges []schedule.Polling
		want    pace
	}{
		{"alone", fleet(1, model.TargetTeam, nil), pace{600, minute}},
		{"three pay once", fleet(3, model.TargetTeam, nil), pace{600, minute}},
		{"fifty each probe every five minutes", fleet(50, model.TargetTeam, nil), pace{6000, minute}},
		{"the last of fifty", fleet(50, model.TargetTeam, nil)[:1], pace{120, 5 * minute}},
		{"three that wake only their own agents", fleet(3, model.TargetSelf, nil), pace{1800, minute}},
		{"one whose peer does not answer", fleet(2, model.TargetTeam, unanswered)[:1], pace{600, minute}},
	} {
		equal(t, row.name, paceOf(row.bridges, schedule.Polling.NextProbe), row.want)
	}
}

func TestBridgesProbeMoreOftenWhileChecksRun(t *testing.T) {
	for _, row := range []struct {
		machines int
		targets  model.TargetSource
		perHour  int // of them all
	}{
		{1, model.TargetSelf, 240}, {3, model.TargetSelf, 720}, {6, model.TargetSelf, 720}, {20, model.TargetSelf, 1200},
		{3, model.TargetTeam, 240},
	} {
		var state model.State
		bridges := fleet(row.machines, row.targets, func(s model.State) { state = s })
		probes := paceOf(bridges, func(p schedule.Polling, at time.Time) time.Time { return p.WhileChecksRun(state).NextProbe(at) })
		equal(t, fmt.Sprint(row.machines, " with targets: ", row.targets), probes.count/10, row.perHour)
	}
}

func TestBridgesTakeTurnsAtScanning(t *testing.T) {
	fifty := fleet(50, model.TargetTeam, nil)
	for _, row := range []struct {
		name     string
		bridges  []schedule.Polling
		cards    int
		changing bool
		atMost   pace
	}{
		{"alone", fleet(1, model.TargetTeam, nil), 10, false, pace{120, 5 * minute}},
		{"three pay once", fleet(3, model.TargetTeam, nil), 10, false, pace{120, 5 * minute}},
		{"the last of fifty on a small board", fifty[:1], 10, false, pace{22, 30 * minute}},
		{"fifty on a large board", fifty, 1001, false, pace{120, 5 * minute}},
		{"fifty on a large board that changes", fifty, 1001, true, pace{360, 5 * minute}},
		{"the last of them", fifty[:1], 1001, true, pace{8, 84 * minute}},
	} {
		backlog := model.Backlog{Cards: make([]model.Card, row.cards)}
		got := paceOf(row.bridges, func(bridge schedule.Polling, scannedAt time.Time) time.Time {
			var changedAt time.Time
			if row.changing {
				changedAt = scannedAt.Add(time.Second)
			}
			return bridge.NextLook(&model.Snapshot{Backlog: model.Read(backlog, nil, scannedAt)}, changedAt)
		})
		if got.count > row.atMost.count || got.gap > row.atMost.gap {
			t.Errorf("%s: got %v, want at most %v", row.name, got, row.atMost)
		}
	}
}
