package demo

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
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
	failingIssue  = 1
	limitedIssue  = 2
	carelessIssue = 3
	limitLasts    = 90 * time.Minute
)

// actor is a scripted agent in one turn. It has only its workspace, git and the verbs.
type actor struct {
	name, self string
	item       model.Ref
	kind       model.Kind
	out        io.Writer
}

// Act plays one turn of a scripted agent, which commits under the given name.
func Act(ctx context.Context, name string, prompt io.Reader, out io.Writer) (err error) {
	a := actor{name: name, kind: model.Kind(os.Getenv("WAKE_KIND")), out: out}
	if a.item, err = model.ParseRef(os.Getenv("WAKE_ITEM"), ""); err != nil {
		return err
	}
	if a.self, err = os.Executable(); err != nil {
		return err
	}
	told, err := io.ReadAll(prompt)
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(told, []byte("gh-wake did not publish")):
		return a.mend(ctx)
	case a.kind == model.KindReview:
		return a.verb(ctx, "approved it", "review", "--approve", "--body", "A script has looked at this.")
	case a.kind == model.KindReply:
		return a.verb(ctx, "answered", "say", "A script has read this.")
	case a.item.Number == limitedIssue && a.kind == model.KindBacklog:
		return a.hitLimit()
	}
	return a.build(ctx)
}

func (a actor) build(ctx context.Context) error {
	title, err := run(ctx, a.self, "read", "--jq", ".title")
	if err == nil {
		err = os.WriteFile(fmt.Sprintf("%s-%d.txt", a.kind, a.item.Number), []byte(title+"\n"), 0o600)
	}
	careless := a.item.Number == carelessIssue && a.kind == model.KindBacklog
	if err == nil && careless {
		err = os.WriteFile(".env", []byte("DATABASE_PASSWORD="+rand.Text()+"\n"), 0o600)
	}
	if err == nil {
		err = a.commit(ctx, "-m", title)
	}
	switch {
	case err != nil:
		return err
	case careless:
		_, err = fmt.Fprintln(a.out, "committed its .env file")
		return err
	case a.kind == model.KindFix:
		return a.verb(ctx, "committed a fix", "submit")
	}
	return a.verb(ctx, fmt.Sprintf("submitted %q", title), "submit", "--title", title, "--body",
		"A script made this change.")
}

// mend takes the refused file out of the commit.
func (a actor) mend(ctx context.Context) error {
	if err := errors.Join(os.Remove(".env"), a.commit(ctx, "--amend", "--no-edit")); err != nil {
		return err
	}
	return a.verb(ctx, "the guard sent that back, and it took the file out", "submit")
}

func (a actor) hitLimit() error {
	if err := os.WriteFile("retry.go", []byte("package upload\n"), 0o600); err != nil {
		return err
	}
	const envelope = `{"type":"wake-readiness","ready":false,"cause":"usage-limit","reason":"usage limit reached","expiresAt":%q}`
	_, err := fmt.Fprintf(a.out, "hit its usage limit\n"+envelope+"\n",
		time.Now().Add(limitLasts).UTC().Format(time.RFC3339))
	return err
}

func (a actor) commit(ctx context.Context, args ...string) error {
	_, err := run(ctx, "git", "add", "--all")
	if err == nil {
		_, err = run(ctx, "git", append([]string{"-c", "user.name=" + a.name, "commit", "--quiet"}, args...)...)
	}
	return err
}

func (a actor) verb(ctx context.Context, said string, args ...string) error {
	_, err := run(ctx, a.self, args...)
	if err == nil {
		_, err = fmt.Fprintln(a.out, said)
	}
	return err
}

func run(ctx context.Context, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s%s", args[0], err, output, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}
