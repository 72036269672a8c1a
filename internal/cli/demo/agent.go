package demo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"example.com/gh-wake/wake/model"
)

// The script: what goes wrong, and where.
const (
	limitedIssue  = 2
	carelessIssue = 3
	limitLasts    = 90 * time.Minute
	limitEnvelope = `{"type":"wake-readiness","ready":false,"cause":"usage-limit","reason":"usage limit reached","expiresAt":%q}`
)

// actor is a scripted agent in one turn. It has only its workspace, git and the verbs.
// After a step has failed, the later ones do nothing.
type actor struct {
	ctx context.Context
	err error
}

// Act plays one turn of a scripted agent, which commits under the given name.
func Act(ctx context.Context, name string, prompt io.Reader, out io.Writer) error {
	item, itemErr := model.ParseRef(os.Getenv("WAKE_ITEM"), "")
	self, selfErr := os.Executable()
	told, readErr := io.ReadAll(prompt)
	a, kind := actor{ctx, cmp.Or(itemErr, selfErr, readErr)}, model.Kind(os.Getenv("WAKE_KIND"))
	var said string
	switch {
	case item.Number == carelessIssue && bytes.HasPrefix(told, []byte("gh-wake did not publish")):
		a.run("git", "rm", "--force", ".env")
		a.run("git", "-c", "user.name="+name, "commit", "--amend", "--no-edit")
		a.run(self, "submit")
		said = "the guard sent that back, and it took the file out"
	case inStory() && (kind == model.KindFix || a.mendsTypo(item.Number)):
		said = "verify failed, so it was shown the output and mended its change"
		if kind == model.KindFix {
			a.keepBothSides()
			said = "resolved the conflict, on top of the other"
		}
		a.run("git", "-c", "user.name="+name, "commit", "--all", "-m", "Mend it")
		a.run(self, "submit")
	case kind == model.KindReview:
		a.run(self, "review", "--approve", "--body", "A script has looked at this.")
		said = "approved it"
	case kind == model.KindReply:
		a.run(self, "say", "A script has read this.")
		said = "answered"
	case kind == model.KindBacklog && item.Number == limitedIssue:
		a.write("upload.md", "# Uploads")
		said = fmt.Sprintf("hit its usage limit\n"+limitEnvelope, time.Now().Add(limitLasts).UTC().Format(time.RFC3339))
	default:
		title := a.run(self, "read", "--jq", ".title")
		careless := kind == model.KindBacklog && item.Number == carelessIssue
		var remark string
		if inStory() {
			remark = a.change(item.Number)
		} else {
			a.write(fmt.Sprintf("%s-%d.txt", kind, item.Number), title)
		}
		if careless {
			a.write(".env", "DATABASE_PASSWORD="+rand.Text())
		}
		a.run("git", "add", "--all")
		a.run("git", "-c", "user.name="+name, "commit", "-m", title)
		switch {
		case careless:
			said = "committed its .env file"
		case kind == model.KindFix:
			a.run(self, "submit")
			said = "committed a fix"
		default:
			a.run(self, "submit", "--title", title, "--body", "A script made this change.")
			said = fmt.Sprintf("submitted %q%s", title, remark)
		}
	}
	if a.err == nil {
		_, a.err = fmt.Fprintln(out, said)
	}
	return a.err
}

func (a *actor) write(name, line string) {
	if a.err == nil {
		a.err = os.WriteFile(name, []byte(line+"\n"), 0o600)
	}
}

// run returns what a program prints.
func (a *actor) run(program string, args ...string) string {
	if a.err != nil {
		return ""
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(a.ctx, program, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		a.err = fmt.Errorf("%s: %w: %s%s", args[0], err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}
