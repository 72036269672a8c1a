package explain

import (
	"maps"
	"slices"
	"time"

	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

// StatusReport answers wake.Status.
type StatusReport struct {
	Now      time.Time
	Waiting  []model.Wait       // for a person
	SawPulls bool               // Waiting includes pull requests
	Pulls    []model.Assessment // the agents' open ones, if SawPulls
	Train    *TrainReport       // likewise
	Agents   []signals.AgentStatus
	Accounts []AccountStatus
	Claims   []model.Work
	Parked   []model.Work
	Chains   []model.Chain // those that have not ended, or did so within a day
}

// AccountStatus is the capacity of one vendor account.
type AccountStatus struct {
	Name    model.Account
	Running int
	Free    int
}

// Status says how the team stands. Without pull requests, it needs nothing from GitHub.
func Status(w *world.World, withPulls bool) *StatusReport {
	report := &StatusReport{Now: w.Now, Waiting: waits.All(w)}
	report.Chains = chain.Copy(w, func(c model.Chain) bool { return !c.Ended() || w.Age(c.Since) < times.OneDay })
	if withPulls {
		pulls, known := waits.OfPulls(w)
		report.Train, _ = Train(w)
		report.Waiting, report.SawPulls = append(report.Waiting, withLanding(w, report.Train, pulls)...), known
		report.Pulls = report.Train.Pulls
	}
	for i, wait := range report.Waiting {
		if wait.Title == "" && !wait.Item.IsZero() {
			report.Waiting[i].Title = world.KnownTitle(w, wait.Item)
		}
	}
	accounts := map[model.Account]bool{}
	for _, agent := range w.Roster().Members {
		accounts[agent.Account] = true
		report.Agents = append(report.Agents, signals.StatusOf(w, agent))
	}
	for _, account := range slices.Sorted(maps.Keys(accounts)) {
		line := AccountStatus{Name: account, Running: signals.RunningOn(w, account)}
		if !signals.AtUsageLimit(w, account) {
			line.Free = max(0, world.TurnsAtOnce(w, account)-line.Running)
		}
		report.Accounts = append(report.Accounts, line)
	}
	for _, work := range w.WorkWhere(func(r model.Work) bool { return r.Claim != nil || r.Parked != nil }) {
		if work.Claim != nil {
			work.Title = world.KnownTitle(w, work.Item)
			report.Claims = append(report.Claims, work)
		} else if work.Parked.Awaits == "" {
			report.Parked = append(report.Parked, work)
		}
	}
	return report
}
