package ghsource

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

func schemaPath(t *testing.T) string {
	path := os.Getenv("WAKE_TEST_SCHEMA")
	if _, err := os.Stat(path); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("GitHub's GraphQL schema is missing (%v); set WAKE_TEST_SCHEMA to its path", err)
	}
	return path
}

// querySites lists where the package builds a query or a mutation.
func querySites(t *testing.T) (sites []string) {
	paths, err := filepath.Glob("*.go")
	check(t, err)
	files, senders := token.NewFileSet(), []string{"query", "allPages", "queryNodes", "queryRepo", "queryAliased", "queryByNumber", "mutate", "Query", "Mutate"}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(files, path, nil, 0)
		check(t, err)
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.FuncDecl:
				return !slices.Contains(senders, n.Name.Name) // it only passes its caller's query on
			case *ast.CallExpr:
				if slices.Contains(senders, calledName(n.Fun)) {
					sites = append(sites, files.Position(n.Pos()).String())
				}
			}
			return true
		})
	}
	return sites
}

func calledName(function ast.Expr) string {
	switch f := function.(type) {
	case *ast.Ident:
		return f.Name
	case *ast.SelectorExpr:
		return f.Sel.Name
	case *ast.IndexExpr:
		return calledName(f.X)
	}
	return ""
}

func TestEveryQueryIsValidAgainstGitHubsSchema(t *testing.T) {
	h := serveChecked(t, mixedBoard, schemaPath(t))
	c, ctx := h.client("owner"), t.Context()
	// An aliased query is sent only once, since its text varies with what it asks for.
	itemOf(t, c, ref(1))
	member := model.RepoLogin{Repo: app, Login: "ada-bot"}
	known(t, fill(t, c, model.Needs{Assigned: []model.RepoLogin{member}}).Assigned[member])

	for _, config := range []model.BacklogConfig{selecting(t, "1"), {Source: model.SourceMilestone}, {Source: model.SourceIssues}} {
		_, err := h.backlog(c, config)
		check(t, err)
	}
	board := h.board(c)
	_, err := c.lacksCards(ctx, board.Project, nil)
	check(t, err)
	check(t, c.readBlockers(ctx, []model.Ref{ref(1)}, map[model.Ref]model.Item{}))
	check(t, errOf(c.unseenSubIssues(ctx, board.Cards[:1], nil)))
	check(t, errOf(c.onBoards(ctx, board.Cards[:1], []project{})))
	card := board.Cards[0].ID
	known(t, fill(t, c, model.Needs{Cards: []model.NodeID{card}}).Cards[card])
	known(t, pullsOf(t, c, app))
	_, err = c.home.conflicts(ctx, []model.NodeID{board.Cards[0].ItemID})
	check(t, err)
	_, err = c.home.allChecks(ctx, board.Cards[0].ItemID)
	check(t, err)
	known(t, ask(t, c, model.TextOf{Item: ref(1)}))
	_, _, err = c.WorkflowFiles(ctx, app)
	check(t, err)
	for _, project := range []model.NodeID{board.Project, ""} {
		_, err := c.Probe(ctx, project)
		check(t, err)
	}
	_, err = c.ReviewBots(ctx)
	check(t, err)
	_, err = c.NameOf(ctx, app)
	check(t, err)
	check(t, c.Move(ctx, moveOf(board, 1)))
	check(t, c.Summon(ctx, toCopilot))
	_, err = h.clientWith(Options{Token: c.Token, ProjectToken: c.Token}).loginIn(ctx, model.Write{Item: model.Ref{Repo: "acme/lib"}})
	check(t, err)
	h.do("owner", "PATCH R/pulls/5", `{"state":"closed"}`)
	h.do("owner", "POST R/pulls", `{"title":"T", "head":"pull-5", "base":"main", "draft":true}`)
	_, err = publish(t, c, "owner", 1, model.PullRequest{Pull: ref(6), Readies: []model.Login{"owner"}})
	check(t, err)
	check(t, c.SetDraft(ctx, ref(6), true))
	check(t, c.SetDraft(ctx, ref(6), false))
	known(t, ask(t, c, model.MergeRulesOf{Branch: "main"}))
	merging := mergingOf(t, c, 6)
	merging.Queue = true
	_, err = c.Merge(ctx, merging)
	fails(t, err, fault.Misused, "merge queue")
	merging.Queue = false
	_, err = c.Merge(ctx, merging)
	check(t, err)
	_, err = c.Revert(ctx, model.Write{Key: "undo"}, ref(6), "Revert", "")
	check(t, err)
	facts := fill(t, c, model.Needs{SubIssues: []model.Ref{ref(1)}})
	known(t, facts.SubIssues[ref(1)])
	known(t, ask(t, c, model.PublishedTags{}))
	known(t, ask(t, c, model.HealthOf{Repo: app, Branch: "main"}))
	order := h.order(c, 0)
	order.Issues = append(order.Issues, model.Blueprint{Key: "adopted", Adopt: ref(1), Repo: app})
	_, err = build(t, c, order)
	check(t, err)

	queries := map[string]bool{}
	for _, r := range h.sent("/graphql") {
		queries[r.Query] = true
	}
	if sites := querySites(t); len(queries) != len(sites) {
		t.Errorf("this test sent %d distinct queries, but the package has %d; make it send each of:\n%s", len(queries), len(sites), strings.Join(sites, "\n"))
	}
}
