package sandbox

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox/worldfile"
)

func TestAnswersFollowTheSelections(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	f.query("owner", `query($n:Int=2,$body:Boolean!){ r:repository(owner:"acme",name:"app"){
		issue(number:$n){ title body @include(if:$body) ...Ref ... on PullRequest{isDraft} blockedBy(first:1){totalCount} }
		issue(number:$n){ blockedBy(first:1){nodes{number}} } } }
		fragment Ref on Issue { __typename number }`, "body", false).
		wantAt("data.r.issue", `{"title":"List a user's active sessions","__typename":"Issue","number":2,"blockedBy":{"totalCount":1,"nodes":[{"number":1}]}}`)
}

func TestCursorsVisitEveryItemOnce(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	var seen []string
	var after any
	for more := true; more; {
		page := f.query("owner", `query($after:String){repository(owner:"acme",name:"app"){issues(first:2,after:$after){nodes{number} pageInfo{hasNextPage endCursor}}}}`, "after", after)
		seen = append(seen, regexp.MustCompile(`\d+`).FindAllString(page.at("data.repository.issues.nodes"), -1)...)
		after, more = page.at("data.repository.issues.pageInfo.endCursor"), page.at("data.repository.issues.pageInfo.hasNextPage") == "true"
	}
	if got := strings.Join(seen, " "); got != "1 2 3 4 5" {
		t.Errorf("saw %s", got)
	}
	f.inRepo("owner", "issues(last:1){nodes{number}}").wantAt("data.repository.issues.nodes", `[{"number":5}]`)
}

func TestBadQueriesAreRefused(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	for _, tc := range []struct {
		selection string
		status    int
		want      string
	}{
		{"issues(first:101){totalCount}", 200, "EXCESSIVE_PAGINATION"},
		{"issues{nodes{id}}", 200, "MISSING_PAGINATION_BOUNDARIES"},
		{"issues(first:100){nodes{subIssues(first:100){nodes{labels(first:100){totalCount}}}}}", 200, "MAX_NODE_LIMIT_EXCEEDED"},
		{`issues(first:1,after:"x"){totalCount}`, 200, "INVALID_CURSOR_ARGUMENTS"},
		{"issue(number:$n){id}", 200, "$n is used but not declared"},
		{"...Missing", 200, "not defined"},
		{"name issue(number:99){id}", 200, `"name":"app","issue":null}},"errors":[{"type":"NOT_FOUND","path":["repository","issue"]`},
		{"stargazerCount", 501, "Repository.stargazerCount"},
		{`issues(first:1,filterBy:{mentioned:"x"}){totalCount}`, 501, "argument mentioned"},
	} {
		f.inRepo("owner", tc.selection).want(tc.status, tc.want)
	}
	f.query("owner", "{...A} fragment A on Query{...A}").want(200, "infinite loop")
	f.query("", "{viewer{login}}").want(401)
}

func TestPointsFollowWhatIsAsked(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	for selection, want := range map[string]string{
		"issues{totalCount}": "1",
		"issues(first:100){nodes{labels(first:20){totalCount} assignees(first:10){totalCount}}}": "2",
		`projectV2(number:1){items(first:100){nodes{content{
			...on Issue{labels(first:1){totalCount} comments(first:1){totalCount} assignees(first:1){totalCount}}
			...on PullRequest{reviews(first:1){totalCount}}}}}}`: "3",
	} {
		f.query("owner", `{rateLimit{cost} repository(owner:"acme",name:"app"){`+selection+`}}`).wantAt("data.rateLimit.cost", want)
	}
}

func TestTheSchemaRefusesAnInvalidQuery(t *testing.T) {
	if schemaPath() == "" {
		t.Skip("set WAKE_TEST_SCHEMA to GitHub's schema")
	}
	f := start(t, Options{World: teamWorld(), Schema: schemaPath()})
	if r := f.inRepo("owner", "nonsense").want(200, "Field 'nonsense' doesn't exist on type 'Repository'"); strings.Contains(r.body, `"data"`) {
		t.Errorf("an invalid query got data: %s", r.body)
	}
	f.inRepo("owner", "name(x:1) owner{... on Nobody{id}}").want(200, "Field 'name' doesn't accept argument 'x'", "No such type Nobody")
	f.query("owner", `query($s:[IssueState!]){repository(owner:"acme",name:"app"){issues(states:$s){totalCount}}}`, "s", []string{"AJAR"}).want(200, "AJAR")
}

func TestWhatIsPrivateStaysHidden(t *testing.T) {
	w := teamWorld()
	w.Others = []worldfile.OtherRepo{{Repo: "acme/secret", Private: true, Issues: []worldfile.Issue{{Number: 1, Title: "Hush"}}}}
	w.Projects = []worldfile.Project{{Items: []worldfile.Item{{Number: 1, Repo: "acme/secret"}, {Redacted: true}}}, {Private: true}}
	f := start(t, Options{World: w})
	const items = "projectV2(number:1){id items(first:9){nodes{type content{...on Issue{title}}}}}"
	const redacted = `{"type":"REDACTED","content":null}`
	board := f.inRepo("reader", items).want(200, `[{"type":"ISSUE","content":{"title":"Hush"}},`+redacted)
	f.inRepo("stranger", items).want(200, redacted+","+redacted)
	for login, want := range map[string]string{"reader": `[{"number":2},{"number":1}]`, "stranger": `[{"number":1}]`, "github-actions": `[]`} {
		f.inRepo(login, "projectsV2(first:9){nodes{number}}").wantAt("data.repository.projectsV2.nodes", want)
	}
	f.query("github-actions", `query($id:ID!){node(id:$id){id}}`, "id", board.at("data.repository.projectV2.id")).want(200, `"node":null`, "NOT_FOUND")
	f.call("stranger", "GET /repos/acme/secret", "").want(404)
	f.call("github-actions", "GET /repos/acme/secret", "").want(404)
}

func TestBotsAndGhostsAreSpelledPerAPI(t *testing.T) {
	w := teamWorld()
	w.Issues[0].Author, w.Issues[1].Author = "github-actions", "ghost"
	f := start(t, Options{World: w})
	f.inRepo("owner", "issues(first:2){nodes{author{__typename login}}}").want(200, `{"author":{"__typename":"Bot","login":"github-actions"}},{"author":null}`)
	f.call("owner", "GET R/issues/1", "").wantAt("user.login", "github-actions[bot]")
	f.call("owner", "GET R/issues/2", "").wantAt("user.login", "ghost")
	f.call("github-actions", "GET /user", "").want(403)
}

func TestMovingACardNeedsWriteAccess(t *testing.T) {
	f := start(t, Options{World: teamWorld()})
	board := f.inRepo("owner", `p:projectV2(number:1){id field(name:"Status"){...on ProjectV2SingleSelectField{id options{id}}} items(first:1){nodes{id}}}`)
	move := func(login, option string) response {
		return f.query(login, fmt.Sprintf(`mutation{updateProjectV2ItemFieldValue(input:{projectId:%q,itemId:%q,fieldId:%q,value:{singleSelectOptionId:%q}}){projectV2Item{id}}}`,
			board.at("data.repository.p.id"), board.at("data.repository.p.items.nodes.0.id"), board.at("data.repository.p.field.id"), option))
	}
	inProgress := board.at("data.repository.p.field.options.1.id")
	const moved = `p:projectV2(number:1){items(query:"is:open status:\"In Progress\" no:assignee"){totalCount}}`
	move("reader", inProgress).want(200, "FORBIDDEN")
	move("ada-bot", "In Progress").want(200, "does not belong to the field")
	f.inRepo("owner", moved).wantAt("data.repository.p.items.totalCount", "0")
	move("ada-bot", inProgress).want(200, "PVTI_")
	f.inRepo("owner", moved).wantAt("data.repository.p.items.totalCount", "1")
}

func TestTheTimelineRecordsWhoChangedWhat(t *testing.T) {
	w := teamWorld()
	w.Issues[0].Labels = []string{"agent-ok"}
	f := start(t, Options{World: w})
	f.call("ada-bot", "PATCH R/issues/1", `{"title":"New","body":"Edited","assignees":["bo-bot"]}`).want(200)
	f.inRepo("owner", `issue(number:1){editor{login} timelineItems(last:9,itemTypes:[LABELED_EVENT,RENAMED_TITLE_EVENT]){nodes{
		...on LabeledEvent{actor{login} label{name}} ...on RenamedTitleEvent{currentTitle}}}}`).
		want(200, `"editor":{"login":"ada-bot"}`, `[{"actor":{"login":"owner"},"label":{"name":"agent-ok"}},{"currentTitle":"New"}]`)
	f.call("owner", "GET R/issues/events", "").wantAt("0.event", "assigned").wantAt("0.assignee.login", "bo-bot").wantAt("0.issue.number", "1")
}

func TestALabelIsAsHiddenAsItsRepository(t *testing.T) {
	w := teamWorld()
	w.Private, w.Issues[0].Labels = true, []string{"secret"}
	f := start(t, Options{World: w})
	id := f.inRepo("owner", `label(name:"secret"){id}`).at("data.repository.label.id")
	const query = `query($id:ID!){node(id:$id){...on Label{name}}}`
	f.query("reader", query, "id", id).want(200, `"name":"secret"`)
	f.query("stranger", query, "id", id).want(200, `"node":null`, "NOT_FOUND")
}
