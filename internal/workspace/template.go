package workspace

import (
	"context"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/workspace/mirror"
)

const maxTemplate = 32 << 10

// Template returns the base's template for pull requests, from where GitHub looks for it, or nothing.
func (w *Workspace) Template(ctx context.Context) string {
	s := w.store.inMirror(ctx)
	for _, dir := range []string{".github", "", "docs"} {
		for _, record := range s.Try().Records("ls-tree", "-z", mirror.Heads+w.Base()+":"+dir) {
			entry, name, _ := strings.Cut(record, "\t")
			switch strings.ToLower(name) {
			case "pull_request_template.md", "pull_request_template.txt", "pull_request_template":
				if fields := strings.Fields(entry); (git.Entry{Mode: fields[0]}).IsFile() {
					s.Repo.MaxOutput = maxTemplate
					text := s.Feed("", "cat-file", "blob", fields[2])
					return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
				}
			}
		}
	}
	return ""
}
