package signals

import (
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

// After a turn, a repository leaves the account's last place this long to one that has waited. That may never come.
const giveWayFor = 20 * time.Second

// UsedHere returns what this repository uses of each account that the deciding machine runs.
func UsedHere(w *world.World) (uses []model.AccountUse) {
	for _, name := range w.Accounts.Joined {
		account := w.Member(name).Account
		if !slices.ContainsFunc(uses, func(u model.AccountUse) bool { return u.Account == account }) {
			uses = append(uses, useOf(w, account))
		}
	}
	return uses
}

func useOf(w *world.World, account model.Account) model.AccountUse {
	use := model.AccountUse{Account: account}
	for _, agent := range w.Roster().Members {
		if agent.Account != account {
			continue
		} else if agent.Name == agent.Leader {
			use.Agents++
		}
		use.Turns = append(use.Turns, TurnsToday(w, agent.Name)...)
		use.Charges = append(use.Charges, ChargesToday(w, agent.Name)...)
		state := w.State.Agents[agent.Name]
		use.Waiting = use.Waiting || state.WaitsForAccount && !state.Pulse.Live()
		if pulse := state.Pulse; pulse.Live() {
			use.Running = append(use.Running,
				model.AccountTurn{Pulse: pulse.ID, Until: pulse.OverdueAt(w.Config.Limits), Budget: pulse.Budget})
			if pulse.StartedAt.IsZero() { // or two repositories could both take the day's last turn
				use.Turns = append(use.Turns, pulse.TakenAt)
			}
		} else if _, running := RunningTurn(w, agent.Name); running {
			use.Running = append(use.Running,
				model.AccountTurn{Until: times.Latest(state.TurnSince, state.SeenAt).Add(w.Config.Limits.Turn)})
		}
	}
	for _, hold := range Unexpired(w, w.State.Team.Holds) {
		if hold.Account == account && hold.Cause == model.CauseUsageLimit {
			use.Limits = append(use.Limits, model.UsageLimit{From: hold.SetAt, Until: hold.ExpiresAt})
		}
	}
	resumed, _ := list.Find(w.State.Team.Resumed, func(r model.Resumed) bool { return r.Account == account })
	use.ResumedAt = resumed.At
	return use
}

// elsewhere returns what the machine's other repositories use of an account. An account of the same name that only
// other machines run here may be another one.
func elsewhere(w *world.World, account model.Account) []model.AccountUse {
	uses := list.Only(w.Accounts.Elsewhere, func(u model.AccountUse) bool { return u.Account == account })
	if len(uses) == 0 ||
		!slices.ContainsFunc(w.Accounts.Joined, func(n model.Name) bool { return w.Member(n).Account == account }) {
		return nil
	}
	return uses
}

// IsShared reports whether the deciding machine also runs an account in another repository.
func IsShared(w *world.World, account model.Account) bool { return len(elsewhere(w, account)) > 0 }

// RunningElsewhere counts the turns that an account runs in the machine's other repositories.
func RunningElsewhere(w *world.World, account model.Account) int {
	return len(sumOf(w, elsewhere(w, account)).Running)
}

// sumOf adds up what still counts, oldest first. Agents is the most that any one repository has, so that
// joining a further one does not raise what the account may use in a day.
func sumOf(w *world.World, uses []model.AccountUse) (sum model.AccountUse) {
	for _, use := range uses {
		sum.Agents = max(sum.Agents, use.Agents)
		sum.Running = append(sum.Running,
			list.Only(use.Running, func(t model.AccountTurn) bool { return w.Now.Before(t.Until) })...)
		sum.Turns = append(sum.Turns,
			list.Only(use.Turns, func(at time.Time) bool { return w.Age(at) < TurnsWindow })...)
		sum.Charges = append(sum.Charges,
			list.Only(use.Charges, func(c model.Charge) bool { return w.Age(c.At) < TurnsWindow })...)
	}
	slices.SortFunc(sum.Turns, time.Time.Compare)
	slices.SortFunc(sum.Charges, func(a, b model.Charge) int { return a.At.Compare(b.At) })
	return sum
}

// LimitsElsewhere returns, as holds, the usage limits that an account has met in the machine's other repositories.
func LimitsElsewhere(w *world.World, account model.Account) (holds []model.Hold) {
	for _, use := range elsewhere(w, account) {
		for _, limit := range use.Limits {
			holds = append(holds, model.Hold{
				Author: model.ByWake, Cause: model.CauseUsageLimit, Account: account, SetAt: limit.From,
				ExpiresAt: limit.Until, Reason: "its account has met the limit in another repository",
			})
		}
	}
	resumed, _ := list.Find(w.State.Team.Resumed, func(r model.Resumed) bool { return r.Account == account })
	return list.Only(Unexpired(w, holds), func(h model.Hold) bool { return h.SetAt.After(resumed.At) })
}

// resumedElsewhere reports whether a person has lifted a usage limit in another repository.
func resumedElsewhere(w *world.World, hold model.Hold) bool {
	return hold.Cause == model.CauseUsageLimit && slices.ContainsFunc(elsewhere(w, hold.Account),
		func(u model.AccountUse) bool { return !u.ResumedAt.IsZero() && !hold.SetAt.After(u.ResumedAt) })
}

// AtUsageLimit reports whether an account is held, here or through another repository.
func AtUsageLimit(w *world.World, account model.Account) bool {
	return len(LimitsElsewhere(w, account)) > 0 || slices.ContainsFunc(Unexpired(w, w.State.Team.Holds),
		func(h model.Hold) bool { return h.Account == account })
}

// accountRested says whether a shared account is within the day's turns and money, in all its repositories together.
func accountRested(w *world.World, agent model.Member) Signal {
	if !IsShared(w, agent.Account) {
		return Signal{On: true}
	}
	all := sumOf(w, list.With(elsewhere(w, agent.Account), useOf(w, agent.Account)))
	resting := func(until time.Time, used any, key string) Signal {
		w.Recheck(until)
		return No("resting %s, as account %s has used %s in a day across its repositories (limits.%s)",
			times.Until(until), agent.Account, used, key).Until(until)
	}
	if limit := w.Config.Limits.TurnsPerDay * all.Agents; limit > 0 && len(all.Turns) >= limit {
		return resting(all.Turns[len(all.Turns)-limit].Add(TurnsWindow), prose.Plural(len(all.Turns), "turn"),
			"turns-per-day")
	}
	limit := w.Config.Limits.MoneyFor(agent) * model.Dollars(all.Agents)
	if rested := solventAt(all.Charges, limit); !rested.IsZero() {
		return resting(rested, total(all.Charges), "money-per-day")
	}
	if share, limited := accountShare(w, agent); limited && share < cent && !w.PulseOf(agent.Name).Live() {
		return No("the running turns of account %s may spend all that is left today (limits.money-per-day)",
			agent.Account).When("one of them ends")
	}
	return Signal{On: true}
}

// accountShare returns an agent's share of what a shared account has left beside the budgets of its running turns.
func accountShare(w *world.World, agent model.Member) (share model.Dollars, limited bool) {
	limit := w.Config.Limits.MoneyFor(agent)
	if limit == 0 || !IsShared(w, agent.Account) {
		return 0, false
	}
	uses := list.With(elsewhere(w, agent.Account), useOf(w, agent.Account))
	all := sumOf(w, uses)
	left, idle := limit*model.Dollars(all.Agents)-total(all.Charges), -len(all.Running)
	for _, use := range uses {
		idle += use.Agents
	}
	for _, turn := range all.Running {
		left -= turn.Budget
	}
	return shareOf(max(0, left), max(1, idle)), true
}

// accountHasRoom says whether an agent's account may run one more turn.
func accountHasRoom(w *world.World, agent model.Member) Signal {
	atOnce := world.TurnsAtOnce(w, agent.Account)
	_, itself := RunningTurn(w, agent.Name)
	switch free := atOnce - RunningOn(w, agent.Account); {
	case itself || free > 1:
		return Signal{On: true}
	case free == 1:
		return givesWay(w, agent.Account)
	}
	where := ""
	for _, turn := range sumOf(w, elsewhere(w, agent.Account)).Running {
		w.Recheck(turn.Until)
		where = " across its repositories"
	}
	return No("account %s already runs %s%s (limits.account-turns)", agent.Account, prose.Plural(atOnce, "turn"),
		where).When("one of them ends")
}

// givesWay keeps a repository from following each of its turns with the next while another never gets one.
func givesWay(w *world.World, account model.Account) Signal {
	waiting := list.Only(elsewhere(w, account), func(u model.AccountUse) bool { return u.Waiting })
	if len(waiting) == 0 {
		return Signal{On: true}
	}
	var until time.Time
	for _, agent := range w.Roster().Members {
		if agent.Account == account {
			until = times.Latest(until, w.State.Agents[agent.Name].LastEndedAt.Add(giveWayFor))
		}
	}
	lastTurn := func(u model.AccountUse) time.Time {
		return slices.MaxFunc(list.With(u.Turns, time.Time{}), time.Time.Compare)
	}
	own := lastTurn(useOf(w, account))
	longer := slices.ContainsFunc(waiting, func(u model.AccountUse) bool { return lastTurn(u).Before(own) })
	if !longer || !w.Now.Before(until) {
		return Signal{On: true}
	}
	w.Recheck(until)
	return No("another repository has waited longer for a turn of account %s (limits.account-turns)",
		account).Until(until)
}

// LacksOnlyRoom reports whether an agent could work if its shared account ran fewer turns.
func LacksOnlyRoom(w *world.World, agent model.Member) bool {
	return IsShared(w, agent.Account) && !accountHasRoom(w, agent).On && len(Holds(w, agent)) == 0 &&
		Rested(w, agent).On
}

// SpentElsewhere says why the machine's other repositories keep an agent from working, if they do. The state keeps
// that, or other machines would send pulse after pulse that this one must cancel.
func SpentElsewhere(w *world.World, agent model.Member) string {
	if holds := LimitsElsewhere(w, agent.Account); len(holds) > 0 {
		return holds[0].String()
	} else if w.PulseOf(agent.Name).Live() {
		return ""
	} else if rested := accountRested(w, agent); !rested.On || !IsShared(w, agent.Account) {
		return rested.Evidence
	}
	if RunningElsewhere(w, agent.Account) == 0 && RunningOn(w, agent.Account) >= world.TurnsAtOnce(w, agent.Account) {
		return "" // the state shows that by itself
	}
	return accountHasRoom(w, agent).Evidence
}
