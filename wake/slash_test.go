package wake_test

import (
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

// says posts a comment on item 1, and ticks twice: the second must add nothing.
func says(author model.Login, body string) step {
	return func(s *scenario) {
		s.comment(1, author, body)
		s.tick()
		s.tick()
	}
}

// answered checks the answers, written as "ok" or "refused", then the reply's words.
func answered(s *scenario, want string) {
	s.t.Helper()
	var got []string
	for _, answer := range s.answers {
		got = append(got, map[bool]string{false: "ok", true: "refused"}[answer.Refused])
		for _, part := range answer.Parts {
			got = append(got, part.Text)
		}
	}
	equal(s.t, "the answers", strings.Join(got, ": "), want)
}

func TestCommentCommandsAreAnsweredOnce(t *testing.T) {
	play(t, withItems(1, ada, bo), answered, []story[string]{
		{"a command that works gets only a reaction", says(coworker, "/wake hold bo 2h"), "ok"},
		{"as a phone types it", says(coworker, "/Wake Hold @Bo for 2 hours."), "ok"},
		{"a stranger gets nothing", says(stranger, "/wake hold all 2h"), ""},
		{"nor does a stranger's typo", says(stranger, "/wake hlod"), ""},
		{"an agent's marked comment holds no command", says(writer, "/wake resume all\n\n"+markdown.Tag("bo", "")), ""},
		{"a mistyped verb", says(coworker, "/wake stauts"), `refused: "stauts" is no command; did you mean /wake status?`},
		{"an unknown verb", says(coworker, "/wake dance"), `refused: "dance" is no command; for the list, write /wake help`},
		{"pause is a hold, and no pulse", says(coworker, "/wake pause bo 1h"), "ok"},
		{"a mistyped agent", says(coworker, "/wake why adda"), `refused: unknown agent "adda": the roster has ada, bo; did you mean ada?`},
		{"advice that works from a phone", func(s *scenario) { s.claim("bo", 1); says(coworker, "/wake claim ada")(s) },
			"refused: acme/app#1 is claimed by bo; to take it back, write: /wake unclaim"},
		{"a missing argument", says(coworker, "/wake claim"), "refused: write it as: /wake claim AGENT"},
		{"an approval with a note", says(coworker, "/wake approve but no cache"),
			"refused: write /wake approve alone for a pull request, or /wake plan approve [NOTE] for a plan"},
		{"an argument too many", says(coworker, "/wake unclaim 7"), "refused: write it as: /wake unclaim"},
		{"a summary that is too long", says(coworker, "/wake sunset ada "+strings.Repeat("x", 4001)),
			"refused: the summary has 4001 bytes, and the limit is 4000; shorten it, and put the rest in the issue or a commit"},
		{"nothing came of it", says(coworker, "/wake retry"), "ok: acme/app#1 is not parked"},
		{"several commands get one answer", says(coworker, "/wake hold bo 1h\n/wake retry\n/wake x"), `refused: acme/app#1 is not parked: "x" is no command; for the list, write /wake help`},
		{"too many commands", says(coworker, strings.Repeat("/wake hold bo 1h\n", 30)), "refused: a comment holds at most 10 commands; post this one and the rest anew"},
		{"an edited comment", func(s *scenario) {
			s.comment(1, coworker, "/wake hold all 1h\n/wake who").Edited = true
			s.wantWakes("ada backlog 1")
		}, "refused: a comment that was edited holds no command; post it anew"},
		{"an agent's login without write access gets nothing", says(adaBot, "/wake hold ada 1h"), ""},
		{"an agent's own login holds only itself", func(s *scenario) { s.config.Agents[0].Login = coworker; says(coworker, "/wake hold bo 1h")(s) },
			"refused: ada is an agent and may hold or resume only itself; a person runs this under their own login, without --as and WAKE_AGENT"},
		{"an unreadable role is asked about again", func(s *scenario) {
			s.down = roleSource
			says(coworker, "/wake hold bo 1h")(s)
			answered(s, "")
			s.wait(30 * minute)
			s.down = ""
			s.tick()
		}, "ok"},
		{"a failed read stays out of the reply", func(s *scenario) { s.down = backlogSource; says(coworker, "/wake claim ada")(s) },
			"refused: GitHub could not be read, so nothing was done; post it anew, or run gh wake doctor"},
	})
}

func TestCommentHoldsCountFromTheComment(t *testing.T) {
	late := func(body string) step {
		return func(s *scenario) {
			s.now = s.second()
			s.comment(1, coworker, body)
			s.wait(50 * minute)
			s.tick()
		}
	}
	play(t, withItems(0, ada), heldFor("ada"), []story[time.Duration]{
		{"a dropped event", late("/wake hold ada 2h freeze"), 70 * minute},
		{"everybody", late("/wake hold all 1h"), 10 * minute},
		{"it has run out", late("/wake hold ada 30m"), 0},
		{"in order", late("/wake hold ada 2h\n/wake resume ada"), 0},
		{"a late resume spares a newer hold", func(s *scenario) {
			s.comment(1, coworker, "/wake resume all")
			s.wait(minute)
			s.do(wake.SetHold{For: hour})
			s.tick()
		}, hour},
		{"an earlier comment does not outlive a resume", func(s *scenario) {
			s.comment(1, coworker, "/wake hold ada 2h")
			s.do(wake.Resume{Agent: "ada"})
			s.tick()
		}, 0},
	})
}

func TestCommentCommandsTakeEffectInTheSameTick(t *testing.T) {
	post := func(number int, body string) step { return func(s *scenario) { s.comment(number, coworker, body) } }
	play(t, withItems(2, ada), wakes, []story[string]{
		{"a claim wakes its agent for that item", post(2, "/wake claim ada"), "ada continue 2"},
		{"a pulse is sent once", post(2, "/wake pulse ada"), "ada backlog 1"},
		{"a hold", post(2, "/wake hold all 1h"), ""},
		{"a command is no mention", post(2, "/wake why @ada-bot"), "ada backlog 1"},
		{"a retry", func(s *scenario) { turns(3, wake.Finish{})(s); s.wait(hour); post(1, "/wake retry")(s) }, "ada backlog 1"},
		{"a reply under an agent's token is not its activity", func(s *scenario) { s.comment(1, adaBot, model.ReplyMark+"\nDone") }, "ada backlog 1"},
	})
}

func TestAReplyShowsWhatItsTickDid(t *testing.T) {
	s := withItems(1, ada)(t)
	says(coworker, "/wake status")(s)
	equal(t, "the phase", s.answers[0].Parts[0].Report.(*explain.OverviewReport).Status.Agents[0].Phase, signals.PhaseWaking)
}

func TestNoWordingOfTheBrakeIsRefused(t *testing.T) {
	for _, c := range []struct {
		line, after3h string // who is woken by then
		held, replies bool   // bo is held at first
	}{
		{"stop", "", true, true},
		{"STOP!", "", true, true},
		{"stop it now, please", "", true, true},
		{"stop adda", "", true, true},
		{"stop all", "", true, false},
		{"stop @Ada. wrong branch", "", false, false},
		{"hold", "", true, true},
		{"hold all", "", true, true},
		{"hold on", "", true, true},
		{"pause", "", true, true},
		{"hold ada", "", false, true},
		{"hold ada 2x", "", false, true},
		{"hold 2h", "ada backlog 1, bo backlog 2", true, true},
		{"hold for 2 hours freeze", "ada backlog 1, bo backlog 2", true, true},
		{"hold adda 2h", "ada backlog 1, bo backlog 2", true, true},
	} {
		t.Run(c.line, func(t *testing.T) {
			s := withItems(2, ada, bo)(t)
			s.config.Windows.Active = 24 * hour
			says(coworker, "/wake "+c.line)(s)
			equal(t, "refused", s.answers[0].Refused, false)
			equal(t, "a reply", len(s.answers[0].Parts) > 0 && strings.Contains(s.answers[0].Parts[0].Text, "/wake resume"), c.replies)
			equal(t, "bo is held", s.state.Agents["bo"].Pulse == nil, c.held)
			if c.held {
				s.wait(3 * hour)
				s.wantWakes(c.after3h)
			}
			equal(t, "ada is held", s.state.Agents["ada"].Pulse == nil, c.after3h == "")
		})
	}
}
