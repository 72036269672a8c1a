package setup

import (
	_ "embed"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/cli/go-gh/v2/pkg/auth"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/release"
)

var (
	//go:embed wake.yml.tmpl
	settingsTemplate string
	//go:embed workflow.yml.tmpl
	workflowTemplate string
	//go:embed worker.yml.tmpl
	workerTemplate string
)

const workerPath = config.WorkflowFolder + "wake-worker.yml"

func settingsFile(repo model.Repo, b backlog, action Action, mode mode) file {
	return render(config.RepoPath, settingsTemplate, struct {
		backlog
		Repo   string
		Schema string
		Hosted bool
	}{b, string(repo), action.schemaURL(), mode == hosted})
}

// workflowFile is what the workflows' templates are filled with.
type workflowFile struct {
	Action       Action
	Host         string
	Minute       int
	ProjectToken bool
	Hosted       bool
}

// TurnRunner returns the label of the runner for an agent's turn.
func (w workflowFile) TurnRunner() string {
	if auth.IsEnterprise(w.Host) {
		return "self-hosted"
	}
	return "ubuntu-latest"
}

// TickRunner returns that for a tick. The slim runner is cheaper but has no Go, and only a public repository on
// github.com is sure to give out the release.
func (w workflowFile) TickRunner() string {
	if auth.IsEnterprise(w.Host) || auth.IsTenancy(w.Host) || w.Action.private ||
		!releasePattern.MatchString(w.Action.ref) {
		return w.TurnRunner()
	}
	return "ubuntu-slim"
}

// files returns the tick's workflow, and the worker's if there is one.
func (w workflowFile) files() []file {
	files := []file{render(config.WorkflowPath, workflowTemplate, w)}
	if w.Hosted {
		files = append(files, render(workerPath, workerTemplate, w))
	}
	return files
}

// render's delimiters leave a workflow's own ${{ }} alone.
func render(path, text string, data any) file {
	var out strings.Builder
	// A checkout on Windows may have changed the templates' line ends.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	parsed := template.Must(template.New(path).Delims("<<", ">>").Funcs(template.FuncMap{"yaml": scalar}).Parse(text))
	if err := parsed.Execute(&out, data); err != nil {
		panic(err) // the templates and their data are fixed
	}
	return file{path, out.String()}
}

var plainScalar = regexp.MustCompile(`^(?:[1-9]\d*|[A-Za-z][\w.-]*/[\w.-]+)$`)

// scalar quotes all but a number or a repository. YAML knows each of Go's escapes.
func scalar(text string) string {
	if plainScalar.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// exactly returns a pattern that matches this title. An equal title wins, so
// it is the title itself unless that would not be accepted.
func exactly(title string) string {
	if _, err := release.CheckTitlePattern(title); err != nil {
		return "^" + regexp.QuoteMeta(title) + "$"
	}
	return title
}

// minuteOf spreads repositories over the hour, away from its start and its
// half, when GitHub drops the most runs.
func minuteOf(repo model.Repo) int {
	minutes := []int{7, 11, 13, 17, 19, 23, 37, 41, 43, 47, 53}
	return minutes[crc32.ChecksumIEEE([]byte(repo))%uint32(len(minutes))]
}
