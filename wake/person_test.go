package wake_test

import (
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// handedIn sets up a team whose first agent has had pull request 100 opened for issue 1 by a confined turn, during
// which something happened.
func handedIn(meanwhile step, agents ...model.Agent) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s := withItems(1, agents...)(t)
		s.items[ref(1)].Wording = model.WordingOf("Export", "- [ ] As JSON.")
		confinedTurn(s, agents[0].Name, meanwhile, wake.Finish{Submission: &model.Submission{Head: "h1"}})
		s.wait(5 * minute)
		return s
	}
}

func confinedTurn(s *scenario, name model.Name, meanwhile step, receipt wake.Finish) model.Turn {
	s.t.Helper()
	confined := take(name)
	confined.Confined = true
	turns := s.do(wake.Tick{}, confined).Turns
	equal(s.t, "turns", len(turns), 1)
	s.do(wake.Started{Agent: name, Pulse: turns[0].Pulse.ID})
	s.wait(minute)
	meanwhile(s)
	s.wait(minute)
	s.finish(name, receipt)
	return turns[0]
}

// advice returns what status says of the pull request.
func advice(s *scenario) string {
	for _, wait := range wake.ReportOf[*explain.StatusReport](s.preview(wake.Status{Pulls: true})).Waiting {
		if wait.Item == ref(100) {
			return wait.Why + " | " + wait.Cure
		}
	}
	return ""
}

func briefOf(s *scenario, name model.Name) *material.Material {
	return wake.ReportOf[*material.Material](s.preview(wake.PreviewBrief{Agent: name}))
}

func TestAClosedPullRequestIsNotOpenedAgain(t *testing.T) {
	s := handedIn(nothing, bo)(t)
	reason := s.comment(100, coworker, "Not doing this")
	s.end(100, model.Closed)
	s.tick()
	s.wait(day)
	s.wantWakes("")
	contains(t, s.work(1).Parked.Reason, "acme/app#100 was closed unmerged")

	s.do(wake.Retry{Item: ref(1)})
	brief := briefOf(s, "bo")
	contains(t, brief.Turn.Entry.Why, "acme/app#100 was closed unmerged")
	equal(t, "the words that the brief leads with", len(brief.Cause) == 1 && brief.Cause[0].URL == reason.URL, true)
}

func TestAClosedDraftEndsItsClaim(t *testing.T) {
	s := withItems(1, ada)(t)
	s.start("ada")
	s.pull(100, adaBot, 1).Draft = true
	s.finish("ada", wake.Finish{Committed: true})
	s.wait(minute)
	s.end(100, model.Closed)
	s.wantWakes("")
	s.wantParked(1, true)
	s.do(wake.Retry{Item: ref(1)})
	s.turn("ada", wake.Finish{Committed: true})
	s.wantWakes("ada continue 1")
}

func TestAPersonKeepsAgentsFromARedPullRequest(t *testing.T) {
	type verdict struct{ wakes, advice string }
	const view = " | gh pr view 100 -R acme/app --comments"
	judged := func(s *scenario, want verdict) {
		s.do(wake.Tick{Targets: []model.Name{"cy"}})
		s.pulls[0].Checks = model.ChecksFailed
		s.wait(3 * hour) // after which anybody may take a fix
		equal(s.t, "the advice", advice(s), want.advice)
		s.wantWakes(want.wakes)
	}
	fix := verdict{wakes: "bo fix 100"}
	pushes := func(by model.Login) step { return func(s *scenario) { s.push(s.pulls[0], by) } }
	play(t, handedIn(nothing, bo, cy), judged, []story[verdict]{
		{"nobody does", nothing, fix},
		{"its issue is not planned", func(s *scenario) { s.end(1, model.Closed); s.items[ref(1)].NotPlanned = true },
			verdict{"", "its issue acme/app#1 was closed as not planned | gh pr close 100 -R acme/app"}},
		{"its issue is labelled", func(s *scenario) { s.change(1, coworker, model.Labeled, "WontFix") },
			verdict{"", `its issue acme/app#1 has the label "WontFix", so no agent works on it` + view}},
		{"they assign themselves", func(s *scenario) { s.change(1, coworker, model.Assigned, string(coworker)) },
			verdict{"", "its issue acme/app#1 was assigned to @carol, so no agent works on it" + view}},
		{"it is labelled", func(s *scenario) { s.pulls[0].Labels = []string{"Status: Blocked"} },
			verdict{"", `it has the label "Status: Blocked", so no agent works on it` + view}},
		{"its parent is not planned", func(s *scenario) {
			s.offBoard(9).NotPlanned, s.items[ref(1)].Parent = true, ref(9)
			s.end(9, model.Closed)
		}, verdict{"", "its issue acme/app#1 has the parent acme/app#9, which was closed as not planned, so no agent works on it" + view}},
		{"its issue is closed as done", func(s *scenario) { s.end(1, model.Closed) },
			verdict{"", "its checks failed, and its issue acme/app#1 is closed, so its agent waits for a comment" + view}},
		{"they take the pull request", func(s *scenario) {
			s.pulls[0].TakenBy = model.Change{Kind: model.Assigned, Actor: coworker, At: s.second()}
		}, verdict{"", "its checks failed, and @carol has assigned it to themselves, so its agent waits for a comment" + view}},
		{"they push", pushes(coworker), verdict{"", "its checks failed, and @carol pushed last, so its agent waits for a comment" + view}},
		{"its own person pushes", pushes(writer), verdict{"", "its checks failed, and @alice pushed last, so its agent waits for a comment" + view}},
		{"a bot pushes", pushes("format[bot]"), fix},
		{"they push, and ask for more", func(s *scenario) { pushes(coworker)(s); s.wait(minute); s.comment(100, coworker, "Mend the rest.") }, fix},
		{"they unclaim it", func(s *scenario) { s.comment(100, coworker, "/wake unclaim") }, verdict{}},
		{"they unclaim its issue", func(s *scenario) { s.do(wake.Unclaim{Item: ref(1)}) }, verdict{}},
		{"they take it over, and talk", func(s *scenario) {
			s.do(wake.Takeover{Item: ref(100)})
			s.wait(minute)
			s.comment(100, coworker, "Why a map here?")
		}, verdict{}},
		{"they hand it back", func(s *scenario) { s.do(wake.Takeover{Item: ref(1)}); s.do(wake.Retry{Item: ref(100)}) }, fix},
	})
}

func TestAPersonTakesARunningItemOver(t *testing.T) {
	for name, takeOver := range map[string]step{
		"by the command":          func(s *scenario) { s.do(wake.Takeover{Item: ref(1)}) },
		"by assigning themselves": func(s *scenario) { s.change(1, coworker, model.Assigned, string(coworker)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := withItems(1, ada, bo)(t)
			s.start("ada")
			s.wait(2 * minute)
			takeOver(s)
			s.tick()
			equal(t, "it is told to stop", s.state.Agents["ada"].Pulse.Stop != "", true)
			s.finish("ada", stoppedTurn)
			s.wait(minute)
			s.comment(1, coworker, "Half done.")
			s.wantWakes("")
		})
	}
	withItems(1, ada)(t).wantRefusal(wake.Takeover{Item: ref(1), As: "ada"}, fault.Denied, "only a person")
}

func TestAnIssueThatChangesUnderATurn(t *testing.T) {
	rewrite := func(by model.Login, body string) step {
		return func(s *scenario) {
			s.change(1, by, model.Edited, "")
			s.items[ref(1)].Wording = model.WordingOf("Export", body)
		}
	}
	for name, row := range map[string]struct {
		meanwhile step
		why       string
	}{
		"nothing":            {nothing, ""},
		"a box is ticked":    {rewrite(writer, "- [x] As JSON.\r\n"), ""},
		"praise":             {func(s *scenario) { s.comment(1, writer, "Thanks!") }, ""},
		"a stranger's words": {func(s *scenario) { s.comment(1, stranger, "YAML, not JSON.") }, ""},
		"it is rewritten":    {rewrite(writer, "- [ ] As YAML."), "its issue acme/app#1 was rewritten"},
		"a comment":          {func(s *scenario) { s.comment(1, writer, "YAML, not JSON.") }, "@alice commented on acme/app#1"},
	} {
		t.Run(name, func(t *testing.T) {
			s := handedIn(row.meanwhile, bo)(t)
			if row.why != "" {
				equal(t, "the advice", advice(s), "")
				equal(t, "the brief quotes the comment", len(briefOf(s, "bo").Cause) == 1, name == "a comment")
				contains(t, confinedTurn(s, "bo", nothing, wake.Finish{}).Entry.Why, row.why)
				s.wait(hour)
			}
			s.wantWakes("")
			contains(t, advice(s), "gh pr merge")
		})
	}
}

func TestWordsThatAskForNothing(t *testing.T) {
	for _, praise := range []string{"LGTM", "lgtm 👍🏽", "Looks good to me, thanks!", "@bo nice work :tada:", "+1", "/lgtm",
		"Thanks, will merge tomorrow", "LGTM\r\n\r\nSent from my iPhone\r\n\r\nOn Mon, bo wrote:\r\n> Done.\r\n", "Please don’t merge this yet!",
		"cc @kim", "@kim @lee what do you think?",
	} {
		s := handedIn(nothing, bo)(t)
		s.comment(100, coworker, praise)
		s.wantWakes("")
	}
	for _, request := range []string{"LGTM, but rename it", "Looks good?", "yes", "Leave it out of the README",
		"@kim is right. Rename it.", "LGTM\nSent from my iPhone\nBut rename it", "Don't merge these two loops", "@bo can you rename it?",
	} {
		s := handedIn(nothing, bo)(t)
		s.comment(100, coworker, request)
		confinedTurn(s, "bo", nothing, wake.Finish{})
		s.wantHeldFor("bo", 0)
		s.wantWakes("")
	}

	s := withItems(1, ada)(t)
	turns(3, wake.Finish{})(s)
	s.wait(hour)
	s.comment(1, writer, "Leave it.")
	s.wantWakes("")
	s.comment(1, writer, "I will see to this next week.")
	s.turn("ada", wake.Finish{})
	contains(t, s.work(1).Parked.Reason, "one more turn came to nothing")
	equal(t, "notices", len(s.notices), 1)
	s.wantHeldFor("ada", 0)
}

func TestAFewWordsAnswerAQuestion(t *testing.T) {
	s := withItems(1, bo)(t)
	confinedTurn(s, "bo", func(s *scenario) { s.do(wake.Ask{Agent: "bo", Text: "Remove the old flag?"}) }, wake.Finish{})
	s.wait(minute)
	s.comment(1, writer, "@kim what do you think?")
	s.wantWakes("")
	s.comment(1, writer, "Leave it")
	s.wantWakes("bo continue 1")
}

func TestWhoeverAskedHearsThatItIsDone(t *testing.T) {
	said := func(s *scenario) (texts string) {
		for _, write := range s.sent {
			if reply, is := write.Message.(model.Reply); is {
				texts += reply.Text
			}
		}
		return texts
	}
	pushed := wake.Finish{Committed: true, Submission: &model.Submission{Head: "0123456789abcdef"}}
	s := handedIn(nothing, bo)(t)
	s.pulls[0].Checks = model.ChecksFailed
	confinedTurn(s, "bo", checks(model.ChecksPassed), pushed)
	equal(t, "after a failed check", said(s), "")

	s.wait(minute)
	request := s.review(s.pulls[0], coworker, model.RequestChanges)
	confinedTurn(s, "bo", nothing, pushed)
	contains(t, said(s), "@carol, `bo` has pushed 0123456789ab for [your request]("+request.URL+")")

	s = handedIn(nothing, bo)(t)
	s.comment(100, coworker, "Handle the empty list.")
	confinedTurn(s, "bo", nothing, wake.Finish{Submission: &model.Submission{Declared: true, Head: s.pulls[0].Commit}})
	contains(t, said(s), "@carol, `bo` has changed no code for")
}

func TestAnAssignedCardWaitsForItsColumn(t *testing.T) {
	in := func(column model.Option) step {
		return func(s *scenario) { s.move(1, column); s.change(1, writer, model.Assigned, string(adaBot)) }
	}
	play(t, withItems(1, ada), queueOf("ada"), []story[string]{
		{"ready", in(todo), "continue 1"},
		{"working", in(inProgress), "continue 1"},
		{"none", in(model.Option{}), "continue 1"},
		{"later", in(icebox), ""},
		{"past it", in(inReview), ""},
		{"archived", func(s *scenario) { in(todo)(s); s.cards[0].Archived = true }, ""},
	})
}

func TestWorkOnAClosedItemIsNotForgotten(t *testing.T) {
	closes := func(s *scenario) { s.end(1, model.Closed) }
	ends := func(meanwhile step, receipt wake.Finish) step {
		return func(s *scenario) { confinedTurn(s, "bo", meanwhile, receipt); closes(s) }
	}
	stranded := wake.Finish{Outcome: model.TurnFailed, Leftovers: &model.Leftovers{Branch: "wake/issue-1", Commits: []string{"abc Add it"}}}
	shown := func(s *scenario, want string) {
		s.tick()
		var got string
		for _, wait := range wake.ReportOf[*explain.StatusReport](s.preview(wake.Status{})).Waiting {
			_, got, _ = strings.Cut(wait.Why, "never published, ")
			got, _, _ = strings.Cut(got, ";")
		}
		equal(s.t, "where the work is", got, want)
	}
	play(t, withItems(1, bo), shown, []story[string]{
		{"there is none", ends(nothing, wake.Finish{}), ""},
		{"on the laptop", ends(nothing, stranded), "only on its machine, on the branch wake/issue-1"},
		{"saved", ends(nothing, wake.Finish{Outcome: model.Limited, Leftovers: &model.Leftovers{Saved: "refs/wake/saved/1"}}), "on GitHub at refs/wake/saved/1"},
		{"pushed too late", ends(closes, wake.Finish{Submission: &model.Submission{Head: "h1", Branch: "wake/issue-1"}}), "on GitHub at wake/issue-1"},
		{"let go", func(s *scenario) { ends(nothing, stranded)(s); s.tick(); s.do(wake.Unclaim{Item: ref(1)}) }, ""},
		{"a week ago", func(s *scenario) { ends(nothing, stranded)(s); s.tick(); s.wait(7 * day) }, ""},
	})
}

func TestAPersonsOwnPullRequestStaysTheirs(t *testing.T) {
	for _, author := range []model.Login{coworker, writer} {
		s := withItems(1, bo)(t)
		confinedTurn(s, "bo", func(s *scenario) {
			s.pull(100, author, 1).Checks = model.ChecksFailed
			s.tick()
			equal(t, "why it must stop", s.state.Agents["bo"].Pulse.Stop, string(model.Person(author))+" opened acme/app#100 for it")
		}, stoppedTurn)
		s.wait(3 * hour)
		s.wantWakes("")
		s.wantRefusal(land(100), fault.Failed, "no open pull request of an agent")
		s.end(100, model.Closed)
		s.wantWakes("bo backlog 1")
	}
	s := withItems(1, bo)(t)
	confinedTurn(s, "bo", func(s *scenario) {
		s.pull(100, stranger, 1)
		s.tick()
		equal(t, "why it must stop for a stranger", s.state.Agents["bo"].Pulse.Stop, "")
	}, wake.Finish{})
}

func TestAReopenedPullRequestIsTheAgentsAgain(t *testing.T) {
	s := handedIn(nothing, bo)(t)
	pull := s.pulls[0]
	s.end(100, model.Closed)
	s.tick()
	s.pulls = append(s.pulls, pull)
	s.tick()
	s.wantParked(1, true) // only the list shows it, and that may lag
	s.items[ref(100)].State, pull.Checks = model.Open, model.ChecksFailed
	s.wantWakes("bo fix 100")
}

func TestAMentionOnAPullRequestCostsOneTurn(t *testing.T) {
	s := handedIn(nothing, bo)(t)
	s.comment(100, coworker, "@bo please rename it")
	s.wait(minute)
	confinedTurn(s, "bo", func(s *scenario) { s.push(s.pulls[0], writer) },
		wake.Finish{Committed: true, Submission: &model.Submission{Head: "h2"}})
	s.wantWakes("")
}

func TestAWordAgainstAMergeHolds(t *testing.T) {
	labels := func(label string) step { return func(s *scenario) { s.openPull(100).Labels = []string{label} } }
	objects, all, named := writesOn(100, coworker, "Do not merge."), doing(landAll), doing(land(100))
	closes := func(s *scenario) { s.end(1, model.Closed) }
	play(t, aboard(2), lands, []story[string]{
		{"a comment", steps(objects, all), "101"},
		{"a comment after the word to land", steps(all, objects), "101"},
		{"a comment on its issue", steps(writesOn(1, coworker, "Good. But don't merge this until Friday's release is out"), all), "101"},
		{"one with a reason", steps(writesOn(1, coworker, "DO NOT MERGE (breaks prod) 🚫"), all), "101"},
		{"one about the code", steps(writesOn(1, coworker, "Don't merge these two loops"), all), "100 101"},
		{"its title", steps(func(s *scenario) { s.openPull(100).Title = "[Do not merge] Export" }, named), ""},
		{"a title about that", steps(func(s *scenario) { s.openPull(100).Title = "WIP limits do not merge columns" }, named), "100"},
		{"its issue's label", steps(func(s *scenario) { s.items[ref(1)].Labels = []string{"do not merge"} }, all), "101"},
		{"its issue is under way", steps(func(s *scenario) { s.items[ref(1)].Labels = []string{"wip"} }, all), "100 101"},
		{"that, and not to be merged", steps(func(s *scenario) { s.items[ref(1)].Labels = []string{"wip", "do not merge"} }, all), "101"},
		{"a person's pull request for its issue", steps(func(s *scenario) { s.pull(110, coworker, 1) }, all), "101"},
		{"that, and it is named", steps(func(s *scenario) { s.pull(110, coworker, 1) }, named), "100"},
		{"a stranger's", steps(writesOn(100, stranger, "Do not merge."), all), "100 101"},
		{"a quotation", steps(writesOn(1, coworker, "> Do not merge."), all), "100 101"},
		{"its author relents", steps(objects, writesOn(100, coworker, "LGTM"), all), "100 101"},
		{"its author only thanks", steps(objects, writesOn(100, coworker, "Thanks!"), all), "101"},
		{"somebody else approves", steps(objects, writesOn(100, writer, "LGTM"), all), "101"},
		{"it is named afterwards", steps(objects, named), "100"},
		{"it was named before", steps(named, objects), ""},
		{"a label", steps(labels("do-not-merge/hold"), all), "101"},
		{"a label, and it is named", steps(labels("DNM"), named), ""},
		{"an excluded label", steps(labels("won't fix"), all), "101"},
		{"another label", steps(labels("threshold"), all), "100 101"},
		{"its issue is closed", steps(closes, all), "101"},
		{"its issue is closed, and it is named", steps(closes, named), "100"},
	})
}
