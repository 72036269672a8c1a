package proof

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/secrets"
)

const (
	rewrite = "rewrite that commit without it, since a later commit does not take it out of the history"

	maxLookups = 20 // each reads the whole base
	maxLink    = 4096
)

func (g *guard) checkEdit(commit string, e edit) {
	version := [2]string{e.path, e.now.Mode + e.now.ID}
	if e.now == (git.Entry{}) || e.inherited() || g.read[version] {
		return
	}
	g.read[version] = true
	if refusal, refused := g.judge(commit, e); refused {
		refusal.Commit, refusal.Path, refusal.Cure = commit, e.path, cmp.Or(refusal.Cure, rewrite)
		g.refuse(refusal)
	}
}

func (g *guard) judge(commit string, e edit) (Refusal, bool) {
	size, newContent := g.added[e.now.ID]
	if e.isNew() {
		if found, ok := g.newSecret("", e.path, nil); ok {
			return Refusal{Kind: Secret, Cause: "has a secret in its name (" + found.Rule + ")"}, true
		}
	}
	switch {
	case e.now.Mode == git.ModeSubmodule:
		return Refusal{Kind: Missing, Cause: fmt.Sprintf("is a submodule at %.10s, which is on no remote", e.now.ID),
			Cure: "point it at a published commit, or remove it; commits made inside a submodule are not pushed",
		}, g.isAtHead(e) && (g.HasCommit == nil || !g.HasCommit(e.path, e.now.ID))
	case size > MaxFile:
		return Oversized(commit, e.path, size), true
	case e.now.Mode == git.ModeLink:
		return Refusal{Kind: Link, Cause: "is a link that leads out of the repository"},
			g.git.Sizes([]string{e.now.ID})[e.now.ID] > maxLink || leadsOut(e.path, g.reader.Read(e.now.ID))
	case e.isNew() && slices.Contains(g.Copied, e.path):
		return Refusal{Kind: CopiedFile, Cause: "was copied from the user's checkout"}, true
	case !newContent:
		return Refusal{}, false
	case e.isNew() && isEnvFile(e.path):
		return Refusal{Kind: CopiedFile, Cause: "is a file of local settings",
			Cure: "name it .env.example if it holds only examples, or else " + rewrite}, true
	}
	return g.judgeContent(e)
}

func (g *guard) isAtHead(e edit) bool {
	return g.git.Try().Run("rev-parse", "--verify", "--quiet", g.Head+":"+e.path) == e.now.ID
}

func (g *guard) judgeContent(e edit) (Refusal, bool) {
	text := g.reader.Read(e.now.ID)
	if g.ReadLFS != nil {
		var ok bool
		if text, ok = g.ReadLFS(text); !ok {
			return Refusal{Kind: Missing, Cause: "points to an LFS file that the workspace does not have",
				Cure: "commit the file itself, with git-lfs installed"}, true
		}
	}
	found, isSecret := g.newSecret(e.path, text, e.was)
	if isSecret {
		return Refusal{Kind: Secret, Line: found.Line, Cause: "holds a secret (" + found.Rule + ")"}, true
	}
	count, line := conflicts(text)
	if count == 0 {
		return Refusal{}, false
	}
	for _, old := range g.texts(e.was) {
		if before, _ := conflicts(old); before >= count {
			return Refusal{}, false
		}
	}
	return Refusal{Kind: Conflict, Line: line, Cause: "has conflict markers",
		Cure: "resolve the conflict, and amend that commit"}, true
}

// texts returns those earlier versions of a file that are small enough to read.
func (g *guard) texts(entries []git.Entry) (texts []string) {
	for _, entry := range entries {
		if entry.IsFile() && g.git.Sizes([]string{entry.ID})[entry.ID] <= MaxFile {
			texts = append(texts, g.reader.Read(entry.ID))
		}
	}
	return texts
}

// newSecret returns the first secret that neither an earlier version nor a trusted commit holds.
func (g *guard) newSecret(file, text string, earlier []git.Entry) (secrets.Finding, bool) {
	findings := g.Secrets.Find(file, text)
	if len(findings) == 0 {
		return secrets.Finding{}, false
	}
	olds := g.texts(earlier)
	for _, found := range findings {
		secret := text[found.Start:found.End]
		hadIt := func(old string) bool { return strings.Contains(old, secret) }
		if !slices.ContainsFunc(olds, hadIt) && !g.isPublished(secret) {
			return found, true
		}
	}
	return secrets.Finding{}, false
}

func (g *guard) isPublished(secret string) bool {
	if known, asked := g.onGitHub[secret]; asked || len(g.onGitHub) >= maxLookups || strings.Contains(secret, "\x00") {
		return known
	}
	// Git takes each line as a pattern, and the first of a private key is that of every key.
	longest := slices.MaxFunc(strings.Split(secret, "\n"), func(a, b string) int { return len(a) - len(b) })
	grep := g.git.Try()
	grep.Feed(longest, slices.Concat([]string{"grep", "--quiet", "-F", "-f", "-"}, g.Trusted, []string{"--"})...)
	g.onGitHub[secret] = grep.Err() == nil
	return g.onGitHub[secret]
}

// conflicts counts the conflicts in a text, and gives the line of the last.
func conflicts(text string) (count, line int) {
	opened, number := 0, 0
	for each := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		number++
		if strings.HasPrefix(each, "<<<<<<< ") {
			opened = number
		} else if opened > 0 && strings.HasPrefix(each, ">>>>>>> ") {
			count, line, opened = count+1, opened, 0
		}
	}
	return count, line
}

func isEnvFile(file string) bool {
	parts := strings.Split(strings.ToLower(path.Base(file)), ".")
	examples := []string{"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"}
	named := len(parts) > 1 && (parts[0] == "" && parts[1] == "env" || parts[len(parts)-1] == "env")
	return named && !slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(examples, part) })
}

// leadsOut also refuses a ".." after a name, since that name may be a link to anywhere in the tree.
func leadsOut(link, target string) bool {
	target = strings.ReplaceAll(target, `\`, "/")
	if path.IsAbs(target) || len(target) > 1 && target[1] == ':' {
		return true
	}
	depth, named := strings.Count(link, "/"), false
	for part := range strings.SplitSeq(target, "/") {
		switch {
		case part == "" || part == ".":
		case strings.EqualFold(part, ".git"), part == ".." && (named || depth == 0):
			return true
		case part == "..":
			depth--
		default:
			named = true
		}
	}
	return false
}
