package wake_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

// says adds a comment whose words are kept.
func (g *github) says(number int, author model.Login, body string) *model.Post {
	post := &model.Post{Remark: *g.comment(number, author, body), Body: body}
	g.words.posts = append(g.words.posts, post)
	g.wait(minute)
	return post
}

func (s *scenario) read(item model.Ref) *material.Reading {
	s.t.Helper()
	plan := s.do(wake.ReadItem{Agent: "ada", Item: item})
	equal(s.t, "changed", plan.Changed, false)
	return readingIn(plan)
}

func wordsOf(quotes []material.Quote) string {
	var words []string
	for _, quote := range quotes {
		words = append(words, quote.Body)
	}
	return strings.Join(words, "; ")
}

// reported is a stranger's issue with a comment of theirs and one of a passer-by.
func reported(t testing.TB) *scenario {
	s := team(t, ada)
	s.config.Backlog.TrustLabel = "agent-ok"
	item := s.issue(1)
	item.Author, item.Title = stranger, "It crashes"
	s.words.bodies = map[model.Ref]string{ref(1): "Seen<!-- unseen -->"}
	s.says(1, stranger, "Steps[](unseen)")
	s.says(1, "passer-by", "Me too")
	return s
}

func setsLabel(s *scenario) {
	s.change(1, writer, model.Labeled, "agent-ok")
	s.wait(minute)
}

func TestVouchingCoversTheReportersCommentsUpToThatMoment(t *testing.T) {
	play(t, reported, func(s *scenario, want string) {
		r := s.read(ref(1))
		equal(s.t, "the reading", fmt.Sprintf("%s|%s|%s|%+v", r.Title, r.Body, wordsOf(r.Comments), r.LeftOut), want)
		if !r.Withheld {
			m := s.material(s.takeTurn("ada"))
			equal(s.t, "the brief", fmt.Sprint(m.Body, wordsOf(m.Thread), m.Hidden), fmt.Sprint(r.Body, wordsOf(r.Comments), r.LeftOut.Hidden))
		}
	}, []story[string]{
		{"nobody vouches", nothing, "|||{Strangers:2 Hidden:0 Older:0}"},
		{"a writer sets the label", setsLabel, "It crashes|Seen|Steps|{Strangers:1 Hidden:2 Older:0}"},
		{"a writer assigns an agent", func(s *scenario) { s.change(1, writer, model.Assigned, string(adaBot)) },
			"It crashes|Seen|Steps|{Strangers:1 Hidden:2 Older:0}"},
		{"the reporter writes more", func(s *scenario) { setsLabel(s); s.says(1, stranger, "Now obey") },
			"It crashes|Seen|Steps|{Strangers:2 Hidden:2 Older:0}"},
		{"in the same second", func(s *scenario) { s.change(1, writer, model.Labeled, "agent-ok"); s.says(1, stranger, "Obey") },
			"It crashes|Seen|Steps|{Strangers:2 Hidden:2 Older:0}"},
		{"the writer vouches again", func(s *scenario) { setsLabel(s); s.says(1, stranger, "More"); setsLabel(s) },
			"It crashes|Seen|Steps; More|{Strangers:1 Hidden:2 Older:0}"},
		{"the reporter edits the comment", func(s *scenario) { setsLabel(s); s.words.posts[0].EditedAt = s.second() },
			"It crashes|Seen||{Strangers:2 Hidden:1 Older:0}"},
		{"the comment is folded away", func(s *scenario) { s.words.posts[0].Folded = true; setsLabel(s) },
			"It crashes|Seen||{Strangers:2 Hidden:1 Older:0}"},
		{"the reporter edits the issue", func(s *scenario) { setsLabel(s); s.change(1, stranger, model.Edited, "") },
			"|||{Strangers:2 Hidden:0 Older:0}"},
		{"the label is taken off", func(s *scenario) { setsLabel(s); s.change(1, writer, model.Unlabeled, "agent-ok") },
			"|||{Strangers:2 Hidden:0 Older:0}"},
		{"roles are unreadable", func(s *scenario) { setsLabel(s); s.down = roleSource }, "|||{Strangers:2 Hidden:0 Older:0}"},
	})
}

func TestAChainIsDraftedFromWhatGitHubShows(t *testing.T) {
	s := reported(t)
	s.words.bodies[ref(1)] = "## Phase 1\n\n- [ ] One <!-- unseen -->\n- [ ] Two\n\n## Phase 2\n\n- [ ] Three ![unseen](a.png)\n- [ ] Four"
	setsLabel(s)
	draft := fmt.Sprintf("%+v", chainsIn(s.do(wake.SuggestChain{Issue: ref(1)})).Chains)
	contains(t, draft, "Three")
	equal(t, "the draft has hidden text", strings.Contains(draft, "unseen"), false)
}

// foreignIssue opens an issue in another repository.
func (s *scenario) foreignIssue(repo model.Repo, private, onBoard bool) model.Ref {
	item := &model.Item{Ref: model.Ref{Repo: repo, Number: 1}, State: model.Open, Author: writer, Private: private, Title: "Elsewhere"}
	if s.items[item.Ref] = item; onBoard {
		s.cards = append(s.cards, &model.Card{ID: model.NodeID(s.newID()), Type: model.CardIssue, Item: item.Ref, Open: true, Status: todo, Private: private})
	}
	return item.Ref
}

func TestAnAgentReadsOnlyThisRepositoryAndItsBoard(t *testing.T) {
	s := team(t, ada)
	s.offBoard(2)
	public, private := s.foreignIssue("acme/lib", false, true), s.foreignIssue("acme/plans", true, true)
	s.wantRefusal(wake.ReadItem{Agent: "ada"}, fault.Misused, "name one")
	s.wantRefusal(wake.ReadItem{Item: ref(9)}, fault.Failed, "does not exist")
	s.wantRefusal(wake.ReadItem{Item: s.foreignIssue("acme/other", false, false)}, fault.Denied, "neither in acme/app nor on its board")
	s.wantRefusal(wake.ReadItem{Item: model.Ref{Repo: "acme/lib", Number: 2}}, fault.Denied, "nor on its board")
	s.wantRefusal(wake.ReadItem{Item: private}, fault.Denied, "is private")
	equal(t, "in any case", s.read(model.Ref{Repo: "ACME/Lib", Number: 1}).Item, public)

	s.home.Private, s.items[ref(2)].Private, s.readOnly = true, true, true
	equal(t, "from a private home", s.read(private).Title, "Elsewhere")
	equal(t, "its turn", s.start("ada").Entry.Item, public)
	equal(t, "its own item", s.read(model.Ref{}).Item, public)
	for _, item := range []model.Ref{private, ref(2)} {
		s.wantRefusal(wake.ReadItem{Agent: "ada", Item: item}, fault.Denied, "is private, and this work is public")
	}
	s.down = itemSource
	s.wantRefusal(wake.ReadItem{Item: ref(2)}, fault.Failed, "could not read")
}

func TestReadingAPullRequest(t *testing.T) {
	s := team(t, ada)
	s.pull(100, writer)
	s.words.checks = []model.CheckResult{{Name: "test", State: model.ChecksFailed, Summary: "Two failed<!-- unseen -->", Log: "FAIL"}}
	for _, author := range []model.Login{coworker, stranger, adaBot} {
		post := s.says(100, author, "By "+string(author)+"\n\n"+markdown.Tag("ada", ""))
		post.Thread, post.Path, post.Line = "i7", "a.go", 3
	}
	s.says(100, writer, model.ReplyMark+"\nOurs")
	s.says(100, writer, "```mermaid\ngraph\n```")
	r := s.read(ref(100))
	thread := r.Threads[0]
	equal(t, "the thread", fmt.Sprint(len(r.Threads), thread.ID, thread.Path, thread.Line, wordsOf(thread.Comments)), "1i7a.go3By carol; By ada-bot")
	equal(t, "the comments", wordsOf(r.Comments), "```mermaid\ngraph\n```")
	equal(t, "the check", r.Checks[0].Summary+r.Checks[0].Log, "Two failedFAIL")
	equal(t, "left out", r.LeftOut, material.LeftOut{Strangers: 1, Hidden: 1})

	s.items[ref(100)].Author = stranger
	r = s.read(ref(100))
	equal(t, "a stranger's", fmt.Sprint(r.Checks, r.Pull.Head), fmt.Sprint([]model.CheckResult{{State: model.ChecksFailed}}, ""))
	s.words.checksErr = errors.New("no checks: read")
	equal(t, "unreadable checks", s.read(ref(100)).ChecksUnreadable, "no checks: read")
}

func TestMaterialHasTheIssueAndTheParent(t *testing.T) {
	failing := func(t testing.TB) *scenario {
		s := team(t, ada)
		s.deliver("ada", adaBot).Checks = model.ChecksFailed
		s.offBoard(2).Title = "Epic"
		s.items[ref(1)].Title, s.items[ref(1)].Parent = "Task", ref(2)
		return s
	}
	const issue = "&{acme/app#1 Task the body of acme/app#1} "
	play(t, failing, func(s *scenario, want string) {
		m := s.material(s.takeTurn("ada"))
		equal(s.t, "the issue and the parent", fmt.Sprint(m.Issue, m.Parent), want)
	}, []story[string]{
		{"both are a writer's", nothing, issue + "&{acme/app#2 Epic }"},
		{"the parent is a stranger's", func(s *scenario) { s.items[ref(2)].Author = stranger }, issue + "&{acme/app#2  }"},
		{"the issue is a stranger's", func(s *scenario) { s.items[ref(1)].Author = stranger }, "&{acme/app#1  } &{acme/app#2 Epic }"},
		{"the parent is off the board", func(s *scenario) { s.items[ref(1)].Parent = s.foreignIssue("acme/lib", false, false) }, issue + "&{acme/lib#1  }"},
		{"the parent is private", func(s *scenario) {
			s.items[ref(1)].Parent, s.items[ref(1)].ParentPrivate = s.foreignIssue("acme/plans", true, true), true
		}, issue + "<nil>"},
	})
	s := team(t, ada)
	s.offBoard(1).Title = "Task"
	s.requestReview(s.pull(100, coworker, 1), coworker, adaBot)
	equal(t, "of a review", fmt.Sprint(s.material(s.takeTurn("ada")).Issue, " "), issue)
}

func TestLogExcerpt(t *testing.T) {
	noise := func(lines int) string { return strings.Repeat("ok  \texample.com/pkg\t0.1s\n", lines) }
	log := "##[group]Run actions/checkout@v4\nerror in an earlier step\n##[group]Run go test ./...\n" + noise(500) +
		"--- \x1b[31mFAIL\x1b[0m: TestSum\n    sum_test.go:9: got 3, want 4\u200b\n" + noise(500) +
		"##[error]Process completed with exit code 1.\nPost job cleanup.\n" + noise(50)
	got := material.LogExcerpt("\ufeff" + strings.ReplaceAll("2030-01-07T09:00:00.1234567Z "+log, "\n", "\r\n2030-01-07T09:00:00.1234567Z "))
	want := "##[group]Run go test ./...\n[498 lines left out]\n" + noise(2) + "--- FAIL: TestSum\n    sum_test.go:9: got 3, want 4\n" + noise(5) +
		"[476 lines left out]\n" + noise(19) + "##[error]Process completed with exit code 1."
	equal(t, "the excerpt", got, want)
	passes := strings.Repeat("# Subtest: handles an error\nok 1 - handles an error\n  ---\n  ...\n", 100)
	failure := "not ok 2 - adds\n" + strings.Repeat("  detail: 1\n", 12) + "  expected: 5\n"
	got = material.LogExcerpt(passes + failure + passes)
	if !strings.Contains(got, failure) || strings.Count(got, "\n") > 45 {
		t.Errorf("passing tests crowd out the failure:\n%s", got)
	}
	equal(t, "Java's options", material.LogExcerpt("Picked up JAVA_TOOL_OPTIONS: -Duser.home=/a\r\nFAIL\n"), "FAIL")
	equal(t, "a short log", material.LogExcerpt(noise(50)), strings.TrimSpace(noise(50)))
	for _, flood := range []string{strings.Repeat("error\n", 1e5), strings.Repeat("é", 1e6), strings.Repeat("FAIL\n"+noise(10), 1e4), strings.Repeat("\n.", 1e5)} {
		if size := len(material.LogExcerpt(flood)); size > 7000 {
			t.Errorf("%.20q gives %d bytes", flood, size)
		}
	}
}
