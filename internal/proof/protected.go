package proof

import (
	"fmt"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/cases"
)

// MaxPatch is how many bytes of a protected change a verdict shows.
const MaxPatch = 40 << 10

// alwaysProtected are the files that run, or give rights, outside a turn. A pattern that ends
// in /** also matches the folder's own name, where a link could stand in for it.
var alwaysProtected = []string{
	".github", ".github/{workflows,actions,hooks,wake}/**", ".github/wake.{yml,yaml}", "**/action.{yml,yaml}",
	"{,.github/,docs/}CODEOWNERS", ".gitmodules", ".lfsconfig",

	"**/{.claude,.agents,.cursor,.vscode}", "**/.claude/settings*.json", "**/.claude/hooks/**", "**/.mcp.json",
	"**/{.codex,.gemini,.opencode}/**", "**/opencode.{json,jsonc}", "**/.agents/{hooks,mcp_config}.json",
	"**/.cursor/{hooks,mcp,cli}.json", "**/.vscode/mcp.json", ".github/{mcp,lsp}.json",
	".github/copilot", ".github/copilot/{settings*,mcp*}.json",

	"{.husky,.githooks,.lefthook}/**", ".pre-commit-config.{yml,yaml}", "{,.}lefthook{,-local}.{yml,yaml,json,toml}",
}

// protection is a list of patterns in folded case.
type protection []string

func newProtection(extra []string) (protection, error) {
	all := list.Map(alwaysProtected, fold)
	for _, pattern := range extra {
		if !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("%q is no valid pattern; correct it under protect in .github/wake.yml", pattern)
		}
		// The name of a folder protects what is in it.
		clean := fold(strings.Trim(strings.TrimPrefix(pattern, "./"), "/"))
		all = append(all, clean, clean+"/**")
	}
	return all, nil
}

func fold(text string) string { return cases.Fold().String(text) }

func (p protection) covers(path string) bool {
	path = fold(path)
	return slices.ContainsFunc(p, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path) })
}

// protectedChange is a version of a protected file, and the two commits between which it shows.
type protectedChange struct {
	content  model.Content
	from, to string
}

func protectedAt(path string, now git.Entry, from, to string) protectedChange {
	return protectedChange{model.Content{Path: path, Mode: now.Mode, Blob: now.ID}, from, to}
}

// inCommit counts a merge's file too where it keeps one side, and so drops a change of the other.
func (p protection) inCommit(s git.Script, commit git.Commit, edits []edit) (changes []protectedChange) {
	for _, e := range edits {
		if !p.covers(e.path) {
			continue
		}
		if !e.inherited() {
			changes = append(changes, protectedAt(e.path, e.now, commit.FirstParent(), commit.ID))
			continue
		}
		kept := commit.Parents[slices.Index(e.was, e.now)]
		for i, parent := range commit.Parents {
			if e.was[i] != e.now && changedSinceFork(s, parent, kept, e.path) {
				changes = append(changes, protectedAt(e.path, e.now, parent, commit.ID))
			}
		}
	}
	return changes
}

func changedSinceFork(s git.Script, side, other, path string) bool {
	forks := strings.Fields(s.Try().Run("merge-base", "--all", side, other))
	return len(forks) == 0 || slices.ContainsFunc(forks, func(fork string) bool {
		return !s.Works("diff-tree", "--quiet", "-r", fork, side, "--", ":(literal)"+path)
	})
}

// leftBehind finds the old versions that come back when work is moved onto an earlier commit of the base.
func (p protection) leftBehind(s git.Script, b Branch) (changes []protectedChange) {
	if b.Start == "" || !s.Any(git.Since(b.Head, b.Trusted...)) {
		return nil
	}
	before, now := s.MergeBase(b.Start, b.Base), s.MergeBase(b.Head, b.Base)
	if before == now || !s.Contains(before, now) {
		return nil
	}
	for _, change := range s.Changes(before, now) {
		if p.covers(change.Path) {
			changes = append(changes, protectedAt(change.Path, change.New, before, now))
		}
	}
	return changes
}

func (g *guard) verdict(changes []protectedChange) Verdict {
	verdict := Verdict{Refusals: g.refusals}
	if !slices.ContainsFunc(changes, func(c protectedChange) bool { return !slices.Contains(g.Allowed, c.content) }) {
		return verdict
	}
	refused := map[string]bool{}
	for _, refusal := range g.refusals {
		refused[refusal.file] = true
	}
	patch, listed := git.Buffer{Limit: MaxPatch}, map[model.Content]bool{}
	for _, change := range changes {
		if listed[change.content] {
			continue
		}
		listed[change.content] = true
		shown := change.content
		if refused[shown.Path] {
			shown.Path = g.Secrets.Redact(shown.Path)
		} else {
			g.show(change, &patch)
		}
		verdict.Protected = append(verdict.Protected, shown)
	}
	verdict.Patch = g.Secrets.Redact(strings.ToValidUTF8(strings.ReplaceAll(patch.String(), "\x00", "\ufffd"),
		"\ufffd"))
	if patch.Cut {
		verdict.Patch += fmt.Sprintf("\n[cut at %d KB; read the saved patch before you allow it]\n", MaxPatch>>10)
	}
	return verdict
}

// show prints binary files as text, or one zero byte would hide a change from the writer.
func (g *guard) show(change protectedChange, patch *git.Buffer) {
	if patch.Cut {
		return
	}
	err := g.Repo.Stream(g.git.Context(), nil, patch, "diff-tree", "-p", "--text", "--no-renames",
		change.from, change.to, "--", ":(literal)"+change.content.Path)
	if !patch.Cut {
		g.git.Fail(err)
	}
}
