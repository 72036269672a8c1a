package config

import (
	"fmt"
	"strings"
	"testing"

	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/workflow"
)

const (
	checkout  = "{uses: actions/checkout@v4}"
	useSecret = `{run: make, env: {T: "${{ secrets.KEY }}"}}`
	key       = "the secret KEY"
)

// job is a workflow of one job, which has these keys and a token that only reads.
func job(on, keys string) string {
	return fmt.Sprintf("name: ci\non: %s\npermissions: {contents: read}\njobs:\n  test: {%s}\n", on, keys)
}

func withSecret(on string) string { return job(on, "steps: ["+checkout+", "+useSecret+"]") }

// given returns what the branch gets from the files 0.yml, 1.yml and so on.
func given(token model.DefaultToken, files ...string) string {
	all := model.Workflows{DefaultBranch: "main", DefaultToken: token}
	for i, text := range files {
		all.Files = append(all.Files, ParseWorkflow(fmt.Sprintf("%s%d.yml", WorkflowFolder, i), []byte(text)))
	}
	var with []string
	for _, exposure := range workflow.ExposuresOf(all, "", "") {
		if with = append(with, exposure.With...); exposure.Problem != "" {
			with = append(with, exposure.Problem)
		}
	}
	return strings.Join(with, ", ")
}

func wantGiven(t *testing.T, want string, files ...string) {
	t.Helper()
	if got := given(model.TokenWrites, files...); got != want {
		t.Errorf("the branch gets %q, want %q, from:\n%.600s", got, want, strings.Join(files, "\n"))
	}
}

func TestWhichTriggersRunAnAgentsBranch(t *testing.T) {
	for _, on := range []string{
		"push", "[issues, pull_request]", "{push: }", "create", "pull_request_review", "{pull_request: {branches: main, paths: [a]}}",
		`{push: {branches: ["**"], tags: [v*]}}`, `{push: {branches: ["wake/issue-[0-9]+"]}}`, `{push: {branches-ignore: [main, "*"]}}`,
		`{push: {branches: ["**", "!wake/**", "**/issue-*"]}}`, `{push: {branches: ["[z-a]"]}}`,
	} {
		wantGiven(t, key, withSecret(on))
	}
	for _, on := range []string{
		"[workflow_dispatch, release, merge_group, issue_comment, workflow_call]", "{schedule: [{cron: 1 1 * * *}]}", "{push: {tags: [v*]}}",
		`{push: {branches: [main, "*", "release/**"]}}`, `{push: {branches-ignore: "wake/**"}}`, `{push: {branches: ["**", "!wake/*"]}}`,
		"{pull_request: {branches: [stable]}}", "pull_request_target",
	} {
		wantGiven(t, "", withSecret(on))
	}
}

func TestPrivilegedTriggersCountWhereTheyFetchTheBranch(t *testing.T) {
	const afterCI = "{workflow_run: {workflows: [CI], types: [completed]}}"
	fetching := func(on, step string) string { return job(on, "steps: ["+step+", "+useSecret+"]")[len("name: ci\n"):] }
	ref := func(of string) string {
		return `{uses: actions/checkout@v4, with: {ref: "${{ github.event.` + of + ` }}"}}`
	}
	wantGiven(t, key, fetching("pull_request_target", ref("pull_request.head.sha")))
	wantGiven(t, key, fetching("pull_request_target", "{run: gh pr checkout $N}"))
	wantGiven(t, "", fetching("pull_request_target", ref("pull_request.base.sha")))
	wantGiven(t, key, fetching(afterCI, ref("workflow_run.head_sha")), job("push", ""))
	wantGiven(t, "", fetching(afterCI, ref("workflow_run.head_sha")), job("release", ""))
	wantGiven(t, "", fetching(afterCI, checkout), job("push", ""))
	wantGiven(t, "", fetching("{workflow_run: {workflows: [CI], branches: [main]}}", ref("workflow_run.head_sha")), job("push", ""))
}

func TestWhatAJobGivesTheBranch(t *testing.T) {
	steps := "steps: [" + checkout + "]"
	for keys, want := range map[string]string{
		steps: "",
		`env: {A: "${{ secrets.GITHUB_TOKEN }} secrets.B ${{ vars.secrets }} ${{ 'secrets.C' }}", a: x}, ` + steps: "",
		`env: {A: "${{ format('}}{0}', SECRETS['key']) }}"}, ` + steps:                                             key,
		`services: {db: {credentials: {password: "${{secrets.KEY}}"}}}, ` + steps:                                  key,
		`env: {A: "${{ toJSON(secrets) }}"}, ` + steps:                                                             "every secret",
		`env: {A: "${{ secrets[matrix.name] }}"}, ` + steps:                                                        "every secret",
		"environment: {name: prod}, steps: [" + useSecret + "]":                                                    key + " (environment prod)",
		"permissions: {contents: read, id-token: write}, " + steps:                                                 "a token that can write (id-token)",
		"permissions: write-all, " + steps:                                                                         "a token that can write (write-all)",
		"permissions: {issues: write}, steps: [{uses: actions/labeler@v5}, {run: gh pr edit 1 --add-label a}]":     "",
		"permissions: {issues: write}, steps: [{run: gh pr checkout 1}]":                                           "a token that can write (issues)",
	} {
		wantGiven(t, want, job("pull_request", keys))
	}
	wantGiven(t, key, "\ufeff"+strings.ReplaceAll("env: &e\n  A: ${{ secrets.KEY }}\n# ${{ secrets.NO }}\n"+job("push", "env: *e, "+steps), "\n", "\r\n"))

	bare := "on: push\njobs: {test: {" + steps + "}}"
	for token, want := range map[model.DefaultToken]string{model.TokenReads: "", model.TokenWrites: "which can write", model.TokenUnknown: "only an admin"} {
		if got := given(token, bare); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("under the default %q the branch gets %q", token, got)
		}
	}
	wantGiven(t, "", "permissions: {}\n"+bare)
	wantGiven(t, key, bare, withSecret("push"))
}

func TestAJobThatCannotRunGivesNothing(t *testing.T) {
	workflow := func(condition string) string {
		return job("[push, pull_request]", fmt.Sprintf("if: %q, steps: [%s]", condition, useSecret))
	}
	for _, condition := range []string{
		"false", "github.ref == 'refs/heads/main'", "${{ github.event_name == 'PUSH' && startsWith(github.ref, 'refs/tags/') }}",
		"needs.a.outputs['x'] > 1 && github.ref_name == github.event.repository.default_branch", "github.ref_type == 'tag' || !(true)",
		"github.ref == format('refs/heads/{0}', github.event.repository.default_branch)",
		"github.event_name != 'push' && github.event.pull_request.merged == true", "always() && !startsWith(github.head_ref || github.ref_name, 'wake/')",
	} {
		wantGiven(t, "", workflow(condition))
	}
	for _, condition := range []string{
		"", "github.event_name != 'push'", "github.ref == 'refs/heads/main' || vars.X", "vars.X && true", "!vars.X", "!(vars.X || false)",
		"${{ false }}\n", "${{ false }} && ${{ false }}", "false &&", "(false", "false )", "github.head_ref != 0", "(vars.X || true) != true",
		strings.Repeat("(", 5000) + "false" + strings.Repeat(")", 5000),
	} {
		wantGiven(t, key, workflow(condition))
	}
	deploy := job("push", "if: false") + "  deploy: {needs: Test, steps: [" + useSecret + "]"
	wantGiven(t, "", deploy+"}")
	wantGiven(t, key, deploy+", if: always()}")
}

func TestReusableWorkflowsAreFollowed(t *testing.T) {
	const local, remote = "uses: ./.github/workflows/1.yml", "uses: acme/ci/.github/workflows/test.yml@v1"
	called := "on: workflow_call\njobs: {run: {steps: [" + useSecret + "]}}"
	wantGiven(t, "", job("push", local), called)
	wantGiven(t, key, job("push", local+", secrets: inherit"), called)
	wantGiven(t, "the secret OUTER", job("push", local+`, secrets: {KEY: "${{ secrets.OUTER }}"}`), called)
	wantGiven(t, key+" (environment prod)", job("push", local), strings.Replace(called, "steps", "environment: prod, steps", 1))
	wantGiven(t, "a token that can write (packages)", job("push", local+", permissions: {packages: write}"), called)
	wantGiven(t, "", job("push", local+", permissions: {packages: write}"), "permissions: {}\n"+called)
	wantGiven(t, "", job("push", remote))
	wantGiven(t, "every secret (secrets: inherit)", job("push", remote+", secrets: inherit"))
	wantGiven(t, "more jobs than can be checked", job("push", local), "jobs: {a: {"+local+"}, b: {"+local+"}}")
}

func TestAWorkflowThatCannotBeReadIsNotSafe(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 15 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"on: [push\njobs:":              "no valid YAML",
		"- a":                           "must hold keys",
		"on: push\non: issues":          "appears twice",
		strings.Repeat("# a\n", 40000):  "too large",
		strings.Repeat("[", 5000):       "nested",
		bomb + "env: *a15":              "aliases",
		"env: &loop {a: *loop}\non: []": "circle",
	} {
		if got := given(model.TokenReads, text); !strings.Contains(got, want) {
			t.Errorf("%.40q gives %q, want %q", text, got, want)
		}
	}
	wantGiven(t, "", "", "# switched off\n")
}

func FuzzParseWorkflow(f *testing.F) {
	f.Add(withSecret(`{push: {branches: ["**", "!a/[b-c]+"]}, workflow_run: {workflows: [ci]}}`))
	f.Add(job("pull_request", `if: "a['b'] && !contains(github.ref, 'x')", uses: ./.github/workflows/0.yml, secrets: inherit`))
	f.Fuzz(func(_ *testing.T, text string) { given(model.TokenUnknown, text) })
}

func TestThePublishingKeys(t *testing.T) {
	repo, err := ParseRepo([]byte("CI_Secrets: Allow\nprotect: [./deploy/**, 'ops\\keys/', '*.{tf,hcl}']"))
	if got := fmt.Sprint(repo.CISecrets, repo.Protect, err); got != "true [deploy/** ops/keys *.{tf,hcl}] <nil>" {
		t.Error(got)
	}
	for text, want := range map[string]string{
		"ci-secrets: true": "use allow or ask", "protect: ['[a']": "no valid pattern", "protect: '!docs'": "nothing can be taken out", "protect: ../a": "inside",
	} {
		if _, err := ParseRepo([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "wake.yml:1:") {
			t.Errorf("%s gives %v, want %q with its line", text, err, want)
		}
	}
}
