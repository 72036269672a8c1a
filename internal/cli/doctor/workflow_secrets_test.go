package doctor

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/wake/model"
)

func TestWhatCIWouldGiveAnAgentIsReported(t *testing.T) {
	const (
		plain  = "on: push\njobs: {test: {steps: [{run: make}]}}\n"
		secret = plain + "env: {T: '${{ secrets.KEY }}'}"
		worker = "agents: {cloud: {route: {adapter: workflow, workflow: w.yml}}}"
	)
	for _, test := range []struct{ workflow, settings, want string }{
		{plain, "", "ci-secrets ok no workflow"},
		{secret, "", "broken no turn that builds starts, as .github/workflows/ci.yml would run an agent's branch, on push, with the secret KEY add"},
		{secret, "ci-secrets: allow", "ci-secrets ok .github/workflows/ci.yml"},
		{plain, worker, "warning a tick in Actions starts no turn that builds"},
		{plain, worker, "warning a workflow's own token may not open pull requests"},
	} {
		world := sandbox.DefaultWorld()
		world.Files[config.WorkflowFolder+"ci.yml"], world.Actions.NoPulls = test.workflow, true
		server, err := sandbox.Start(sandbox.Options{World: world})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Close() })
		site := ghsource.Site{Repo: "acme/app", REST: server.URL(), GraphQL: server.URL() + "/graphql"}
		e, err := engine.Open(ghsource.Options{Site: site, Token: ghsource.StaticToken("owner")}, config.Dirs{State: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		x := &exam{engine: e, source: e.Source(), home: model.Home{Repo: site.Repo}, check: "ci-secrets"}
		if x.settings, err = config.ParseRepo([]byte(test.settings)); err != nil {
			t.Fatal(err)
		}
		x.ciSecrets(t.Context())
		x.actionsPulls(t.Context())
		if got := fmt.Sprint(x.report.Findings); !strings.Contains(got, test.want) {
			t.Errorf("got %s, want %q", got, test.want)
		}
	}
}
