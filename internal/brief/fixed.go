package brief

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
)

//go:embed prompt.tmpl
var promptText string

var prompt = template.Must(template.New("").Funcs(template.FuncMap{
	"quote":       quote,
	"plainLogins": plainLogins,
	"tag":         markdown.Tag,
	"span":        times.Short,
	"count":       count,
}).Parse(promptText))

// facts is what the templates see.
type facts struct {
	model.Turn
	Place                    Place
	Confined, Begun, IsDraft bool
}

// InWorkspace reports whether the bridge has made the folder, and set the turn's variables.
func (f facts) InWorkspace() bool { return f.Place == Workspace }

// Target names the item for read, where the bridge sets no variables.
func (f facts) Target() string {
	if f.InWorkspace() {
		return ""
	}
	return fmt.Sprintf(" '%s'%s", f.Entry.Item, f.Flags())
}

// About names it for the other verbs.
func (f facts) About() string {
	if f.InWorkspace() {
		return ""
	}
	return " --item" + f.Target()
}

// Diff returns the command that shows a pull request's change. It holds no branch's name, which is somebody's text.
func (f facts) Diff() string {
	if f.InWorkspace() {
		return fmt.Sprintf(`git diff "origin/$WAKE_BASE"...pull/%d/head`, f.Entry.Item.Number)
	}
	return model.PullCommand("diff", f.Entry.Item)
}

// Flags returns what a gh wake command needs where the bridge sets no variables.
func (f facts) Flags() string {
	if f.InWorkspace() {
		return ""
	}
	return fmt.Sprintf(" -R %s --as %s", f.Home, f.Pulse.Agent)
}

// fixedTexts returns what gh-wake itself says, by the name of its template.
func fixedTexts(s Sources) (map[string]string, error) {
	texts := map[string]string{}
	known := facts{
		s.Turn, s.Place, s.Confined, s.Begun || s.Turn.Entry.Kind == model.KindContinue || len(s.Handoffs) > 0,
		s.Standing.Draft && !s.Borrowed,
	}
	for _, name := range []string{"pulse", "draft", "steps", "rules", "counts"} {
		var out strings.Builder
		if err := prompt.ExecuteTemplate(&out, name, known); err != nil {
			return nil, fmt.Errorf("writing the brief for %s: %w", s.Turn.Entry.Item, err)
		}
		texts[name] = out.String()
	}
	return texts, nil
}

func count(n *int) string {
	if n == nil {
		return "unknown"
	}
	return strconv.Itoa(*n)
}
