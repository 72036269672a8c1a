package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
)

// file is one of the checkout's, by its path from the top.
type file struct{ path, text string }

func pathsOf(files []file) []string { return list.Map(files, func(f file) string { return f.path }) }

func (f file) writeTo(root *os.Root) error {
	return errors.Join(root.MkdirAll(path.Dir(f.path), 0o777), root.WriteFile(f.path, []byte(f.text), 0o666))
}

// keepsAllOf reports whether a file is an old one, or only adds the schema's line, ci-secrets or the proof,
// as when init is run again with --action, --ci-secrets or --verify.
func (f file) keepsAllOf(old []byte) bool {
	text, proof, _ := strings.Cut(f.text, proofHeading)
	before, oldProof, _ := strings.Cut(strings.ReplaceAll(string(old), "\r\n", "\n"), proofHeading)
	for line := range strings.Lines(oldProof) {
		if !strings.HasPrefix(line, "#") && !strings.Contains(text+proof, line) {
			return false
		}
	}
	if strings.Contains(text, ciSecretsLine) {
		before = withCISecrets(before)
	}
	first, rest, _ := strings.Cut(text, "\n")
	return config.SameText([]byte(before), []byte(text)) ||
		strings.Contains(first, "$schema=") && config.SameText([]byte(before), []byte(rest))
}

// write writes no file unless it may write them all. A link cannot lead it out of the checkout.
func (w *Wizard) write(ctx context.Context, files []file) error {
	root, err := os.OpenRoot(w.checkout.top)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var changed []file
	for _, f := range files {
		old, err := root.ReadFile(f.path)
		where := "here"
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if old, err = w.Engine.Source().File(ctx, f.path); err != nil {
				return err
			}
			where = "on " + w.home.DefaultBranch + ", though not here"
		case err != nil:
			return fmt.Errorf("cannot read %s: %w; move it away", f.path, err)
		case config.SameText(old, []byte(f.text)):
			continue
		}
		if len(old) > 0 && !f.keepsAllOf(old) {
			w.showLoss(f, old)
			if err := w.mayReplace(ctx, f.path+" already exists "+where); err != nil {
				return err
			}
		}
		changed = append(changed, f)
	}
	for _, f := range files {
		if !slices.Contains(changed, f) {
			w.Screen.Remark("%s is up to date", f.path)
			continue
		}
		if err := f.writeTo(root); err != nil {
			return fmt.Errorf("cannot write %s: %s; check the folder's permissions", f.path,
				strings.ReplaceAll(err.Error(), "\n", ", "))
		}
		w.Screen.Remark("Wrote %s", f.path)
	}
	return nil
}

// showLoss prints the lines that replacing a file would drop.
func (w *Wizard) showLoss(f file, old []byte) {
	heading := sync.OnceFunc(func() { w.Screen.Remark("The new %s lacks these lines of the old one:", f.path) })
	for line := range strings.Lines(string(old)) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && !strings.Contains(f.text, line) {
			heading()
			w.Screen.Remark("- %s", line)
		}
	}
}

func (w *Wizard) mayReplace(ctx context.Context, exists string) error {
	if w.Force {
		return nil
	}
	agreed, err := w.Asker.Confirm(ctx, exists+". Replace it?")
	if err == nil && !agreed {
		return fault.Misused.Errorf("%s, so nothing was written; pass --force to replace it, or check it with: "+
			"gh wake doctor", exists)
	}
	return err
}
