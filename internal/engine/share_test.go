package engine_test

import (
	"testing"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

var webItem = itemOf("acme/web", 1)

// team returns the engine of another home, whose backlog has the item too.
func (s *stage) team(home model.Repo, config string) *engine.Engine {
	e := s.at(home)
	s.commitIn(home, "main", ".github/wake.yml", config)
	return e
}

// claim takes the item with no mirror, which would keep the others off it by chance.
func (s *stage) claim(e *engine.Engine, agent model.Name) error {
	_, err := e.Commit(s.Context(), wake.Claim{Agent: agent, Item: webItem})
	return err
}

func (s *stage) why(e *engine.Engine) string {
	e.Forget()
	result, err := e.Preview(s.Context(), wake.Why{Item: webItem})
	s.ok(err)
	return wake.ReportOf[*explain.WhyReport](result.Plan).Item.Reason
}

const (
	ownIssues = "backlog: {source: issues}\n"
	sameBoard = "backlog: {source: project, project: 1}\n"
)

func TestTwoTeamsRaceForOneItem(t *testing.T) {
	for name, c := range map[string]struct {
		home        model.Repo
		config      string
		rivalIsHome bool
	}{
		"its own team is faster": {"acme/web", ownIssues, true},
		"its own team is slower": {"acme/web", ownIssues, false},
		"neither is its own":     {"acme/ops", sameBoard, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, withOthers)
			fast, slow, want := s.team(c.home, c.config), s.watched(), "is claimed by bo of "+string(c.home)
			if !c.rivalIsHome {
				fast, slow, want = s.other(), s.openIn(s.front, c.home), "is claimed by bo of acme/app"
			}
			s.before("POST /acme/web.git/git-receive-pack", func() { s.ok(s.claim(fast, "bo")) })
			err := s.claim(slow, "ada")
			s.wantIn(err, want)
			s.want("fault", fault.Of(err), fault.Taken)
			s.want("why", s.why(slow), want)

			s.do(fast, wake.Unclaim{Item: webItem})
			slow.Forget()
			s.ok(s.claim(slow, "ada"))
		})
	}
}

func TestATeamThatWentSilentStrandsNothingAndYieldsOnItsReturn(t *testing.T) {
	s := newStage(t, withOthers)
	web := s.team("acme/web", ownIssues)
	s.ok(s.claim(s.rival, "ada"))
	s.server.Advance(5 * time.Hour)
	s.ok(s.claim(web, "bo"))
	result := s.do(s.other(), wake.Tick{})
	s.want("the silent team's claim", result.State.Work[model.Lock{Item: webItem}].Claim, nil)
	s.wantIn(result.Events, "it is claimed by bo of acme/web")
}

func TestAClaimThatWasSharedButNeverStoredIsWithdrawn(t *testing.T) {
	s := newStage(t, withOthers)
	web := s.team("acme/web", ownIssues)
	s.fault(`{"match":"app.git/git-receive-pack", "status":403}`)
	s.wantIn(s.claim(s.rival, "ada"), "writing the state")
	s.want("why", s.why(web), "is claimed by ada of acme/app")
	s.do(s.other(), wake.SetHold{}, wake.Why{Item: webItem}) // any later commit that has read them
	s.ok(s.claim(web, "bo"))
}

func TestAnItemThatOneTeamHasParkedIsNotTheOthers(t *testing.T) {
	s := newStage(t, withOthers)
	_, err := s.team("acme/web", ownIssues).Commit(t.Context(), wake.Takeover{Item: webItem})
	s.ok(err)
	s.wantIn(s.claim(s.rival, "ada"), "is parked by the team of acme/web")
}

func TestSharingCostsATeamByItselfNoRequest(t *testing.T) {
	s := newStage(t)
	s.do(s.rival, wake.SetHold{Agent: "bo"})
	_, err := s.watched().Commit(t.Context(), wake.Claim{Agent: "ada", Item: first})
	s.ok(err)
	s.want("fetches and pushes", s.count("GET /acme/app.git/info/refs"), 2)
}
