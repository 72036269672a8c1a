package wake_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// sharing returns a repository whose agent ada runs on an account that the machine also uses in another one.
func sharing(t testing.TB, use func(now time.Time) model.AccountUse) *scenario {
	s := withItems(3, model.Agent{Name: "ada", Account: "max"})(t)
	s.config.Limits.TurnsPerDay, s.config.Limits.MoneyPerDay, s.config.Limits.AccountTurns = 2, 10, 2
	there := use(s.now)
	there.Account, there.Agents = "max", max(1, there.Agents)
	s.accounts = model.SharedAccounts{Joined: []model.Name{"ada"}, Elsewhere: []model.AccountUse{there}}
	s.join("ada")
	return s
}

func limitedForAnHour(now time.Time) model.AccountUse {
	return model.AccountUse{Limits: []model.UsageLimit{{From: now.Add(-time.Minute), Until: now.Add(time.Hour)}}}
}

func TestAnAccountIsSharedByRepositories(t *testing.T) {
	type use = model.AccountUse
	running := func(n int, until time.Time, budget model.Dollars) use {
		return use{Running: slices.Repeat([]model.AccountTurn{{Until: until, Budget: budget}}, n)}
	}
	spent := func(at time.Time, cost model.Dollars) use { return use{Charges: []model.Charge{{At: at, Cost: cost}}} }
	for name, c := range map[string]struct {
		use    func(now time.Time) use
		asleep string
		budget model.Dollars
	}{
		"nothing used":        {func(time.Time) use { return use{} }, "", 5},
		"a usage limit":       {limitedForAnHour, "met the limit in another repository", 0},
		"a limit that ended":  {func(now time.Time) use { return limitedForAnHour(now.Add(-2 * time.Hour)) }, "", 5},
		"all turns run":       {func(now time.Time) use { return running(2, now.Add(time.Hour), 1) }, "already runs 2 turns across", 0},
		"turns that are lost": {func(now time.Time) use { return running(2, now, 5) }, "", 5},
		"one turn runs":       {func(now time.Time) use { return running(1, now.Add(time.Hour), 4) }, "", 6},
		"all is promised":     {func(now time.Time) use { return running(1, now.Add(time.Hour), 10) }, "may spend all that is left", 0},
		"the day's turns":     {func(now time.Time) use { return use{Turns: []time.Time{now, now}} }, "has used 2 turns in a day", 0},
		"of two agents":       {func(now time.Time) use { return use{Agents: 2, Turns: []time.Time{now, now, now}} }, "", 20.0 / 3},
		"the day's money":     {func(now time.Time) use { return spent(now, 10) }, "has used $10.00 in a day", 0},
		"some money":          {func(now time.Time) use { return spent(now, 6) }, "", 2},
		"yesterday's money":   {func(now time.Time) use { return spent(now.Add(-24*time.Hour), 10) }, "", 5},
	} {
		t.Run(name, func(t *testing.T) {
			s := sharing(t, c.use)
			if c.asleep == "" {
				equal(t, "the budget", s.start("ada").Budget.String(), c.budget.String())
				return
			}
			for _, who := range []string{"this machine", "another machine"} {
				if v := s.verdict("ada"); v.Wake || !strings.Contains(v.Reason, c.asleep) {
					t.Errorf("%s says %q, want %q", who, v.Reason, c.asleep)
				}
				s.accounts = model.SharedAccounts{}
			}
			s.join("ada") // the other repository was left
			equal(t, "it wakes", s.verdict("ada").Wake, true)
		})
	}
}

func TestResumingLiftsAUsageLimitInEveryRepository(t *testing.T) {
	for _, resume := range []wake.Resume{{}, {Agent: "ada"}} {
		lib := sharing(t, limitedForAnHour)
		told := lib.do(resume)
		equal(t, "the answer", strings.HasPrefix(told.Notes[0], "Lifted 1 hold"), true)
		equal(t, "it wakes here", lib.verdict("ada").Wake, true)

		app := sharing(t, func(time.Time) model.AccountUse { return model.AccountUse{} })
		app.state.Team.Holds = []model.Hold{{
			Cause: model.CauseUsageLimit, Account: "max", SetAt: lib.now.Add(-time.Minute), ExpiresAt: app.now.Add(time.Hour),
		}}
		equal(t, "the limits that it tells of", len(app.preview().Accounts[0].Limits), 1)
		app.accounts.Elsewhere = told.Accounts
		equal(t, "it wakes there", app.verdict("ada").Wake, true)
		app.state.Team.Holds[0].SetAt = lib.now.Add(time.Second)
		equal(t, "it wakes after a later limit", app.verdict("ada").Wake, false)
	}
}

func TestRepositoriesTakeTurnsOnAFullAccount(t *testing.T) {
	s := sharing(t, func(now time.Time) model.AccountUse {
		return model.AccountUse{Running: []model.AccountTurn{{Until: now.Add(time.Hour)}}}
	})
	there := &s.accounts.Elsewhere[0]
	s.config.Limits.AccountTurns = 1
	equal(t, "it says that it waits", s.tick().Accounts[0].Waiting, true)
	there.Running, there.Waiting = nil, true
	s.turn("ada", wake.Finish{Committed: true})
	if v := s.verdict("ada"); v.Wake || !strings.Contains(v.Reason, "has waited longer") {
		t.Errorf("after its turn it must give way, but: %s", v.Reason)
	}
	s.wait(minute)
	equal(t, "it goes on if the other never comes", s.verdict("ada").Wake, true)
}
