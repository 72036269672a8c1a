package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/workflow"
)

const (
	secretCI    = "on: pull_request\njobs:\n  test:\n    steps:\n      - run: npm test\n        env: {T: '${{ secrets.NPM_TOKEN }}'}\n"
	secretNamed = ".github/workflows/ci.yml would run an agent's branch, on pull_request, with the secret NPM_TOKEN."
)

func TestOurOwnWorkflowsExposeNothing(t *testing.T) {
	for _, flow := range []workflowFile{{ProjectToken: true}, {ProjectToken: true, Hosted: true}} {
		flow.Action, flow.Host = example, publicHost
		all := model.Workflows{DefaultBranch: "main", DefaultToken: model.TokenWrites}
		for _, written := range flow.files() {
			all.Files = append(all.Files, config.ParseWorkflow(written.path, []byte(written.text)))
		}
		if found := workflow.ExposuresOf(all, "", ""); len(found) > 0 || len(all.Files[0].Jobs) == 0 {
			t.Errorf("%+v gives %s", flow, found)
		}
	}
}

// inCheckout makes the clone of a repository with these files the current folder. The answer is a person's.
func inCheckout(t *testing.T, files map[string]string, answer string) (w *Wizard, said *strings.Builder) {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	world := sandbox.DefaultWorld()
	world.Files = files
	server, err := sandbox.Start(sandbox.Options{World: world})
	must(err)
	t.Cleanup(func() { must(server.Close()) })
	dir := t.TempDir()
	must(server.Clone(dir))
	t.Chdir(dir)
	site := ghsource.Site{Repo: "acme/app", Host: "sandbox", REST: server.URL(), GraphQL: server.URL() + "/graphql", Server: server.URL()}
	e, err := engine.Open(ghsource.Options{Site: site, Token: ghsource.StaticToken("owner")}, config.Dirs{Cache: t.TempDir(), State: t.TempDir()})
	must(err)
	said = &strings.Builder{}
	w = &Wizard{Engine: e, Screen: view.Screen{Out: said, Err: said}}
	if answer != "" {
		w.Asker = NewAsker(strings.NewReader(answer), said)
	}
	return w, said
}

func writtenConfig() string {
	text, _ := os.ReadFile(filepath.FromSlash(config.RepoPath)) // none reads as empty
	return string(text)
}

func TestAskCISecrets(t *testing.T) {
	for _, test := range []struct{ name, workflow, before, answer, after, says string }{
		{name: "yes adds the line", before: "# Ours\r\nrecall: off", answer: "y\n", after: "# Ours\r\nrecall: off\r\n" + ciSecretsLine + "\r\n", says: secretNamed},
		{name: "yes replaces ask", before: "ci-secrets: ask\nrecall: off\n", answer: "y\n", after: ciSecretsLine + "\nrecall: off\n", says: "git add"},
		{name: "yes makes the file", answer: "y\n", after: ciSecretsLine + "\n", says: "git add"},
		{name: "a file that takes no line stays", before: "{recall: off}\n", answer: "y\n", says: "by hand"},
		{name: "no changes nothing", before: "recall: off\n", answer: "\n", says: "To go on, add ci-secrets: allow"},
		{name: "nobody is there", says: "To go on, add ci-secrets: allow"},
		{name: "it is allowed", before: "ci-secrets: allow\n", answer: "y\n"},
		{name: "nothing is exposed", workflow: "on: push\njobs: {a: {steps: [{run: make}]}}", answer: "y\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := map[string]string{config.WorkflowFolder + "ci.yml": cmp.Or(test.workflow, secretCI)}
			if test.before != "" {
				files[config.RepoPath] = test.before
			}
			w, said := inCheckout(t, files, test.answer)
			steps, err := AskCISecrets(t.Context(), w.Engine, w.Screen, w.Asker)
			if w.Screen.Tonight(nil, steps); err != nil {
				said.WriteString(err.Error())
			}
			if !strings.Contains(said.String(), test.says) || test.says == "" && said.Len() > 0 {
				t.Errorf("it said %q, want %q", said, test.says)
			}
			if got, want := writtenConfig(), cmp.Or(test.after, test.before); got != want {
				t.Errorf("the config is %q, want %q", got, want)
			}
		})
	}
}

func TestInitAsksAboutCISecrets(t *testing.T) {
	for _, test := range []struct {
		name, flag, answer string
		allows             bool
	}{{"by default", "", "", false}, {"by the flag", "allow", "", true}, {"by a yes", "", "y\nn\n", true}, {"by a no", "", "n\nn\n", false}} {
		t.Run(test.name, func(t *testing.T) {
			w, said := inCheckout(t, map[string]string{config.WorkflowFolder + "ci.yml": secretCI}, test.answer)
			w.Options = Options{Source: "issues", BridgeOnly: true, CISecrets: test.flag}
			if err := w.Run(t.Context()); err != nil || !strings.Contains(said.String(), secretNamed) {
				t.Fatalf("%v after:\n%s", err, said)
			}
			if settings, err := config.ParseRepo([]byte(writtenConfig())); err != nil || settings.CISecrets != test.allows {
				t.Errorf("%v from:\n%s", err, writtenConfig())
			}
			if _, todo, _ := strings.Cut(said.String(), "Still to do:"); strings.Contains(todo, "add ci-secrets") == test.allows {
				t.Errorf("still to do: %s", todo)
			}
			w.CISecrets, w.Asker = "allow", Asker{}
			if err := w.Run(t.Context()); err != nil || !strings.Contains(writtenConfig(), ciSecretsLine) {
				t.Errorf("allowing it later gives %v and:\n%s", err, writtenConfig())
			}
		})
	}
}
