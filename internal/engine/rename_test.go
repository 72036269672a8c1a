package engine_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func (s *stage) rename(repo model.Repo, name string) {
	req, err := http.NewRequest(http.MethodPatch, s.server.URL()+"/repos/"+string(repo), strings.NewReader(`{"name":"`+name+`"}`))
	s.ok(err)
	req.Header.Set("Authorization", "token owner")
	resp, err := http.DefaultClient.Do(req)
	s.ok(err)
	s.ok(resp.Body.Close())
	s.want("the rename's status", resp.StatusCode, http.StatusOK)
}

// withOthers puts the first issue of acme/web on the board, and adds acme/ops.
func withOthers(world *sandbox.World) {
	world.Others = []worldfile.OtherRepo{{Repo: "acme/web", Issues: []worldfile.Issue{{Number: 1}}}, {Repo: "acme/ops"}}
	world.Projects[0].Items = append(world.Projects[0].Items,
		worldfile.Item{Repo: "acme/web", Number: 1, Fields: map[string]string{"Status": "Todo"}})
}

func itemOf(repo model.Repo, number int) model.Ref { return model.Ref{Repo: repo, Number: number} }

func TestTheStateFollowsARename(t *testing.T) {
	for name, after := range map[string]func(*stage, *engine.Engine) *engine.Engine{
		"under the new name":       func(s *stage, _ *engine.Engine) *engine.Engine { return s.at("acme/shop") },
		"in a process that ran on": func(_ *stage, e *engine.Engine) *engine.Engine { e.Forget(); return e },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, withOthers)
			e, stale := s.other(), s.other()
			s.do(e, wake.Claim{Agent: "ada", Item: first}, wake.Claim{Agent: "bo", Item: itemOf("acme/web", 1)},
				wake.Takeover{Item: itemOf("acme/app", 3)})
			s.do(stale)
			s.rename("acme/app", "shop")
			s.rename("acme/web", "site")
			s.server.Advance(time.Second)

			result := s.do(after(s, e), wake.Tick{})
			s.wantIn(result.Warnings, "acme/app is now called acme/shop")
			s.want("repositories", result.State.Repos(), "[acme/shop acme/site]")
			s.want("ended claims", s.events(model.EventClaimEnded), "[]")
			s.want("parked", result.State.Work[model.Lock{Item: itemOf("acme/shop", 3)}].Parked != nil, true)
			// A process that still believes the old name renames nothing back, and its items mean the new one's.
			result = s.do(stale, wake.Unclaim{Item: first})
			s.want("notes", result.Notes, "[ada no longer claims acme/shop#1]")
			s.want("its warnings", result.Warnings, "[]")
		})
	}
}

func TestACopyOfTheBranchIsNoRename(t *testing.T) {
	s := newStage(t, withOthers)
	s.do(s.rival, wake.Claim{Agent: "ada", Item: first})
	s.byHand(nil, "push "+s.server.URL()+"/acme/ops.git HEAD:"+stateRef)
	result := s.do(s.at("acme/ops"))
	s.wantIn(result.Warnings, "a copy of that of acme/app")
	s.want("its records", result.State.Repos(), "[]")
}
