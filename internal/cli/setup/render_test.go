package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
)

var example = Action{host: publicHost, repo: "OWNER/gh-wake", ref: "v1.0.0"}

func TestTheExamplesAreWhatInitWrites(t *testing.T) {
	plain := workflowFile{Action: example, Host: publicHost, Minute: 23, ProjectToken: true}
	withWorker := plain
	withWorker.Hosted = true
	for name, want := range map[string]file{
		"wake-workflow.yml": plain.files()[0], "wake-workflow-hosted.yml": withWorker.files()[0], "wake-worker.yml": withWorker.files()[1],
	} {
		data, err := os.ReadFile(filepath.Join("..", "..", "..", "docs", "examples", name))
		if err != nil {
			t.Fatal(err)
		}
		if _, documented, _ := strings.Cut(string(data), "\n"); !config.SameText([]byte(documented), []byte(want.text)) {
			t.Errorf("below its first line, %s should be:\n%s", name, want.text)
		}
		if want.path == config.WorkflowPath && !strings.Contains(want.text, "'"+model.ReplyMark+"'") {
			t.Errorf("%s does not skip the comments that start with %s", name, model.ReplyMark)
		}
	}
}

func TestWorkflowsPassTheLinters(t *testing.T) {
	pinned := Action{host: publicHost, repo: "OWNER/gh-wake", ref: "v1.0.0", commit: strings.Repeat("0a", 20)}
	for _, linter := range [][]string{{"actionlint"}, {"zizmor", "--offline"}} {
		t.Run(linter[0], func(t *testing.T) {
			if _, err := exec.LookPath(linter[0]); err != nil && os.Getenv("CI") != "true" {
				t.Skip(err)
			}
			for _, written := range slices.Concat(
				workflowFile{Action: example, Host: publicHost, Minute: 7, ProjectToken: true}.files(), workflowFile{Action: pinned, Host: publicHost, Minute: 53}.files(),
				workflowFile{Action: example, Host: publicHost, Minute: 7, ProjectToken: true, Hosted: true}.files(), workflowFile{Action: pinned, Host: publicHost, Minute: 53, Hosted: true}.files(),
			) {
				path := filepath.Join(t.TempDir(), "wake.yml")
				if err := os.WriteFile(path, []byte(written.text), 0o600); err != nil {
					t.Fatal(err)
				}
				if output, err := exec.Command(linter[0], append(linter[1:], path)...).CombinedOutput(); err != nil {
					t.Errorf("%v:\n%s", err, output)
				}
			}
		})
	}
}

func TestTitlesStayTextInTheConfig(t *testing.T) {
	for _, title := range []string{
		"<b>x</b> | @all", "::error::x", "\x1b[31mred", "a\nlimits: {open-prs: 99}", `say "hi" \ 'there' # no`,
		"${{ secrets.X }}", "[a, b]", "*alias", "null", "1.10", "🚀 Ready", "a\u2028b\u202ec", "(costs $", "a\x7fb\u0085c\U000e0001d",
	} {
		written := settingsFile("acme/app", backlog{Source: model.SourceMilestone, Release: exactly(title), Statuses: []string{title, "Todo"}}, example, hosted)
		settings, err := config.ParseRepo([]byte(written.text))
		if err != nil || !slices.Equal(settings.Backlog.Statuses, []string{title, "Todo"}) || strings.Contains(written.text, "\x1b") {
			t.Errorf("%q came back as %q (%v) from:\n%s", title, settings.Backlog.Statuses, err, written.text)
		}
		choice := release.Choice{Titles: []string{"other", title}, Pattern: settings.Backlog.Release}
		if index, err := choice.Current(); err != nil || index != 1 {
			t.Errorf("the pattern %q does not find %q: %v", choice.Pattern, title, err)
		}
	}
}

func TestOnlyAReleaseOnGitHubComRunsOnTheSlimRunner(t *testing.T) {
	for _, row := range []struct{ host, ref, want string }{
		{publicHost, "v1.2.3", "ubuntu-slim"},
		{publicHost, "main", "ubuntu-latest"},
		{publicHost, "v1", "ubuntu-latest"},
		{"acme.ghe.com", "v1.2.3", "ubuntu-latest"},
		{"git.example.com", "v1.2.3", "self-hosted"},
	} {
		written := workflowFile{Action: Action{host: publicHost, repo: "OWNER/gh-wake", ref: row.ref}, Host: row.host}.files()[0].text
		if !strings.Contains(written, "runs-on: "+row.want+"\n") {
			t.Errorf("%s on %s should run on %s:\n%s", row.ref, row.host, row.want, written)
		}
	}
	if tick := (workflowFile{Action: Action{ref: "v1.2.3", private: true}, Host: publicHost}).TickRunner(); tick != "ubuntu-latest" {
		t.Errorf("a private copy, which must be built, runs on %s", tick)
	}
}
