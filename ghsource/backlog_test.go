package ghsource

import (
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
)

const releaseBoards = `"releases": ["v1.7.0"], "issues": [{"number":1}, {"number":2, "state":"CLOSED"}], "projects": [
	{"number":1, "title":"v1.6", "closed":true, "items":[{"number":1}]},
	{"number":2, "title":"v1.7", "items":[{"number":1}]},
	{"number":3, "title":"v1.8", "items":[{"number":2}, {"number":1, "archived":true}]},
	{"number":4, "title":"Release v1.9", "items":[{"number":1}]},
	{"number":5, "title":"v1.10", "items":[{"number":1}]},
	{"number":6, "title":"Roadmap", "items":[{"number":1}]},
	{"number":7, "title":"v1.0 elsewhere", "unlinked":true, "items":[{"number":1}]}]`

func selecting(t *testing.T, text string) model.BacklogConfig {
	selector, err := release.ParseProjectSelector(text)
	check(t, err)
	return model.BacklogConfig{Source: model.SourceProject, Project: selector}
}

func TestProjectSelectors(t *testing.T) {
	h := serve(t, releaseBoards)
	for selector, want := range map[string]string{
		"auto": "Release v1.9", "5": "v1.10", "7": "v1.0 elsewhere", "road": "Roadmap", "v1.1*": "v1.10", `/v1\.(9|10)/`: "Release v1.9",
		"https://github.com/orgs/acme/projects/6/views/1": "Roadmap",
	} {
		backlog, err := h.backlog(h.client("owner"), selecting(t, selector))
		check(t, err)
		equal(t, selector, backlog.Release, model.Release{Source: model.SourceProject, Title: want})
	}
	_, err := h.backlog(h.client("owner"), selecting(t, "99"))
	fails(t, err, fault.Failed, "acme has no Project 99")
	_, err = h.backlog(h.client("owner"), selecting(t, "nothing"))
	fails(t, err, fault.Failed, `matches "nothing"`, `"Roadmap" (number 6)`, "backlog.project")
}

func TestOnlyAPublishedReleaseMovesTheCurrentOneOn(t *testing.T) {
	h := serve(t, releaseBoards)
	c := h.client("owner")
	h.do("owner", "POST R/releases", `{"tag_name":"v1.9", "draft":true}`)
	h.do("owner", "POST R/releases", `{"tag_name":"v1.9.0-rc1", "prerelease":true}`)
	equal(t, "after a draft and a candidate", h.board(c).Release.Title, "Release v1.9")
	h.do("owner", "POST R/releases", `{"tag_name":"v1.9.0"}`)
	equal(t, "after the release", h.board(c).Release.Title, "v1.10")
}

func TestTheOnlyOpenProjectNeedsNoVersion(t *testing.T) {
	h := serve(t, `"projects": [{"title":"Work", "private":true}, {"title":"Old", "closed":true}]`)
	equal(t, "release", h.board(h.client("owner")).Release, model.Release{Source: model.SourceProject, Title: "Work", Private: true})
}

func TestAmbiguityListsTheCandidates(t *testing.T) {
	h := serve(t, `"projects": [{"title":"Bugs"}, {"title":"Secret plans", "private":true}]`)
	_, err := h.backlog(h.client("owner"), selecting(t, "auto"))
	fails(t, err, fault.Failed, "ambiguous", `"Bugs" (number 1)`, `"Secret plans" (number 2)`, "backlog.project")
	_, err = h.backlog(h.clientWith(Options{Token: StaticToken("owner"), PublicLog: true}), selecting(t, "auto"))
	fails(t, err, fault.Failed, "a private Project (number 2)")
	equal(t, "the title in a public log", strings.Contains(err.Error(), "Secret"), false)
}

func TestNoProjectIsAnErrorNotAnEmptyBacklog(t *testing.T) {
	h := serve(t, "")
	_, err := h.backlog(h.client("owner"), selecting(t, "auto"))
	fails(t, err, fault.Failed, "no open Project is linked to acme/app", "read:project")
	equal(t, "known", isKnown(fill(t, h.client("owner"), model.Needs{Backlog: true}).Backlog), false)
}

func TestEveryFaceOfNoAccessToProjectsNamesTheWaysOut(t *testing.T) {
	for name, face := range map[string]struct{ selector, answer string }{
		"an empty list":       {selector: "auto"},
		"not found by number": {selector: "4"},
		"a missing scope":     {"auto", `{"errors":[{"type":"INSUFFICIENT_SCOPES","message":"Your token has not been granted the required scopes"}]}`},
		"null nodes":          {"auto", `{"data":{"repository":{"projectsV2":{"nodes":[null]}}}}`},
		"forbidden": {"auto", `{"data":{"repository":{"projectsV2":{"nodes":[null]}}},
			"errors":[{"type":"FORBIDDEN","path":["repository","projectsV2","nodes",0],"message":"Resource not accessible by integration"}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			h := serve(t, releaseBoards)
			if face.answer != "" {
				h.answer("projectsV2", face.answer)
			}
			_, err := h.backlog(h.client("github-actions"), selecting(t, face.selector))
			fails(t, err, fault.Denied, "read:project", "permission Projects", "project-token", "source: milestone", "source: issues")
		})
	}
}

func TestAProjectTokenReadsOnlyTheBoard(t *testing.T) {
	h := serve(t, boardOf(1))
	c := h.clientWith(Options{Token: StaticToken("github-actions"), ProjectToken: StaticToken("owner")})
	equal(t, "cards", numbers(h.board(c).Cards), []int{1})
	for _, r := range h.sent("") {
		equal(t, "the project token sent "+r.Query, r.Login == "owner", strings.Contains(r.Query, "ProjectV2"))
	}
}

func TestReleaseFieldNarrowsOneBoard(t *testing.T) {
	h := serve(t, `"now": "2026-01-10T12:00:00Z", "releases": ["v1.8"],
		"milestones": [{"title":"v1.7", "state":"CLOSED"}, {"title":"v1.9"}, {"title":"v1.10"}],
		"issues": [{"number":1, "milestone":"v1.10"}, {"number":2, "milestone":"v1.9"}, {"number":3, "milestone":"v1.7"}, {"number":4}],
		"projects": [{"title":"Work", "private":true, "fields": {"Target":["v1.8","v2.0","v3.0"], "Horizon":["Moonshot","Later"]},
			"iterations": {"Sprint": [{"title":"S1","startDate":"2025-12-22","duration":14},
				{"title":"S2","startDate":"2026-01-05","duration":14}, {"title":"S3","startDate":"2026-02-02","duration":14}]},
			"items": [{"number":1, "fields":{"Target":"v1.8", "Sprint":"S2", "Horizon":"Moonshot"}}, {"number":2, "fields":{"Target":"v3.0", "Sprint":"S1", "Horizon":"Later"}},
				{"number":3, "fields":{"Target":"v2.0", "Sprint":"S3"}}, {"number":4, "fields":{"Sprint":"S2"}}]}]`)
	c := h.clientWith(Options{Token: StaticToken("owner"), PublicLog: true})
	narrowed := func(field, pinned, title string, want ...int) {
		t.Helper()
		backlog, err := h.backlog(c, model.BacklogConfig{ReleaseField: field, Release: pinned})
		check(t, err)
		equal(t, field+" title", backlog.Release.Title, title)
		equal(t, field+" cards", numbers(backlog.Cards), want)
	}
	narrowed("Milestone", "", "v1.9", 2)
	narrowed("milestone", "v1.10", "v1.10", 1)
	narrowed("target", "", "v2.0", 3)
	narrowed("Horizon", "Later", "Later", 2)
	narrowed("Sprint", "", "S2", 1, 4)
	h.Advance(15 * 24 * time.Hour)
	narrowed("Sprint", "", "no current sprint")

	_, err := h.backlog(c, model.BacklogConfig{ReleaseField: "Quarter"})
	fails(t, err, fault.Misused, `"Quarter"`, "backlog.release-field")
	_, err = h.backlog(h.client("owner"), model.BacklogConfig{ReleaseField: "Horizon"})
	fails(t, err, fault.Failed, "ambiguous", `"Moonshot", "Later"`, "backlog.release")
	_, err = h.backlog(c, model.BacklogConfig{ReleaseField: "Horizon"})
	fails(t, err, fault.Failed, "ambiguous", "backlog.release")
	equal(t, "a private field's value in a public log", strings.Contains(err.Error(), "Moonshot"), false)
}

func TestMilestoneAndIssuesSourcesRunOnTheWorkflowToken(t *testing.T) {
	h := serve(t, `"releases": ["v1.8"], "milestones": [{"title":"v1.10"}, {"title":"v1.9"}, {"title":"v1.8"}, {"title":"Someday"}, {"title":"Some time"}],
		"issues": [{"number":1, "milestone":"v1.10"}, {"number":2, "milestone":"v1.9"}, {"number":3, "milestone":"v1.8"},
			{"number":4, "milestone":"v1.9", "state":"CLOSED"}, {"number":5}], "pulls": [{"number":6}]`)
	c := h.client("github-actions")
	backlog, err := h.backlog(c, model.BacklogConfig{Source: model.SourceMilestone})
	check(t, err)
	equal(t, "release", backlog.Release, model.Release{Source: model.SourceMilestone, Title: "v1.9"})
	equal(t, "the milestone's issues", numbers(backlog.Cards), []int{2})
	backlog, err = h.backlog(c, model.BacklogConfig{Source: model.SourceIssues})
	check(t, err)
	equal(t, "the open issues", numbers(backlog.Cards), []int{1, 2, 3, 5})
	_, err = c.Probe(t.Context(), backlog.Project)
	check(t, err)
	equal(t, "queries that need the Projects scope", len(h.sent("ProjectV2")), 0)

	_, err = h.backlog(c, model.BacklogConfig{Source: model.SourceMilestone, Release: "Some"})
	fails(t, err, fault.Failed, "ambiguous", `"Someday"`, `"Some time"`, "backlog.release")
	_, err = h.backlog(c, model.BacklogConfig{Source: model.SourceMilestone, Release: "v7"})
	fails(t, err, fault.Failed, `matches "v7"`)
}

func TestNoMilestoneIsAnError(t *testing.T) {
	h := serve(t, "")
	_, err := h.backlog(h.client("owner"), model.BacklogConfig{Source: model.SourceMilestone})
	fails(t, err, fault.Failed, "no open milestone", "backlog.source: issues")
}
