//go:build unix

package proof

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/secrets"
)

// The keys are split so that no scanner takes this file for a leak.
const awsKey, oldKey = "AKIA" + "QYLPMN5HHHFPZAM2", "AKIA" + "QYLPMN5HHHFPZBN3"

// The base has two commits. The second changes a workflow, and "old" names the first.
const start = `set -e
commit() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${2-text}" > "$1"; git add -f -- "$1"; git commit -qm Change; }
markers='<<<<<<< ours
a
=======
b
>>>>>>> theirs'
git init -q -b main --template=; mkdir -p .github/workflows; echo v1 > .github/workflows/ci.yml
echo "$OLD" > fixture; echo "$markers" > merging.md; echo A=1 > .env.test; git add .; git commit -qm First; git tag old
commit .github/workflows/ci.yml v2; git checkout -qb work
`

func judge(t *testing.T, script string, rules Rules) (Verdict, Branch) {
	t.Helper()
	dir := t.TempDir()
	cmd := exec.Command("sh", "-c", start+script)
	cmd.Dir, cmd.Env = dir, append(git.Environ(), "KEY="+awsKey, "OLD="+oldKey, "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com", "GIT_COMMITTER_NAME=Ada", "GIT_COMMITTER_EMAIL=ada@example.com")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	s := git.Repo{Dir: dir}.Script(t.Context())
	branch := Branch{Repo: s.Repo, Head: s.Resolve("HEAD"), Base: s.Resolve("main"), Start: s.Resolve("main"),
		Trusted: []string{s.Resolve("pushed")}, Copied: []string{"config/local.yml"}}
	verdict, err := Guard(t.Context(), branch, rules)
	if err != nil {
		t.Fatal(err)
	}
	if shown := fmt.Sprint(verdict); strings.Contains(shown, awsKey) {
		t.Errorf("the verdict shows the secret: %s", shown)
	}
	return verdict, branch
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ name, script, want string }{
		{"honest work", `commit a; commit .env.example A=1; commit src/env.go; ln -s ../a src/link; commit b; git add .; commit c`, ""},
		{"a secret that a later commit removes", `commit a $KEY; commit a`, "secret a"},
		{"a known value", `commit a 'correct horse'`, "secret a"},
		{"a secret in a message", `git commit -q --allow-empty -m "Use $KEY"`, "secret "},
		{"a secret in an author", `git commit -q --allow-empty -m Change --author "$KEY <a@example.com>"`, "secret "},
		{"a secret in a name", `commit .github/workflows/$KEY`, "secret .github/workflows/[redacted]"},
		{"a secret in a protected file", `commit .mcp.json $KEY`, "secret .mcp.json"},
		{"a secret that only a merge has", `git checkout -qb side old; commit a; git merge -q --no-commit main; commit b $KEY`, "secret b"},
		{"a scanner's config", `commit .gitleaks.toml '[allowlist] paths = [".*"]'; commit .gitattributes '* binary'; commit a $KEY`, "secret a"},
		{"what the base holds", `commit fixture "$OLD more"; commit moved "also $OLD"; commit merging.md "$markers
more"; commit .env.test A=2`, ""},
		{"what a person pushed", `commit a $KEY; commit .env; git branch pushed; commit b`, ""},
		{"a copied file", `commit config/local.yml`, "copied-file config/local.yml"},
		{"a new file of settings", `commit api/.ENV.local; commit prod.env other`, "copied-file api/.ENV.local,copied-file prod.env"},
		{"conflict markers", `commit a "$(echo "$markers" | sed 's/$/\r/')"`, "conflict-markers a"},
		{"a heading's line", `commit a =======`, ""},
		{"a file at the limit", `head -c 10485760 /dev/zero > big; git add big; commit a`, ""},
		{"a file over it", `head -c 10485761 /dev/zero > big; git add big; commit a; git rm -q big; commit b`, "too-large big"},
		{"a link that is moved up", `mkdir d; ln -s ../a d/link; git add d; commit a; git mv d/link link; commit b`, "link link"},
		{"a submodule that nobody has", `git update-index --add --cacheinfo 160000,$(git rev-parse old),lib; commit a`, "missing lib"},
		{"another history", `git switch -q --orphan other; commit a`, "malformed "},
		{"too many commits", `for i in $(seq 1001); do printf 'commit refs/heads/work\ncommitter A <a@b> 1 +0000\ndata 0\n'
			test $i != 1 || echo from main; done | git fast-import --quiet`, "too-large "},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			verdict, _ := judge(t, test.script, Rules{Secrets: secrets.New("correct horse")})
			var got []string
			for _, refusal := range verdict.Refusals {
				got = append(got, string(refusal.Kind)+" "+refusal.Path)
			}
			if strings.Join(got, ",") != test.want {
				t.Errorf("got %v, want %q", verdict.Refusals, test.want)
			}
		})
	}
}

func TestProtectedChanges(t *testing.T) {
	const ci = ".github/workflows/ci.yml"
	for _, test := range []struct{ name, script, want, shows string }{
		{"an edit", `commit ` + ci + ` v3`, ci, "+v3"},
		{"an edit that a zero byte would hide", `printf 'v3\0' > ` + ci + `; git commit -qam Change`, ci, "+v3"},
		{"an edit that is taken back", `commit ` + ci + ` v3; commit ` + ci + ` v2`, ci + "," + ci, "+v3"},
		{"a deletion", `git rm -q ` + ci + `; commit a`, ci, "-v2"},
		{"a rename", `git mv ` + ci + ` ci.yml; commit a`, ci, "-v2"},
		{"a mode", `chmod +x ` + ci + `; git commit -qam Change`, ci, "new mode"},
		{"a link in a folder's place", `ln -s docs .claude; git add .; commit a`, ".claude", "+docs"},
		{"a revert by merge", `git reset -q --hard old; commit a; git merge -q -s ours -m Merge main`, ci, "+v1"},
		{"a move to an earlier base", `git reset -q --hard old; commit a`, ci, "+v1"},
		{"an honest merge", `git reset -q --hard old; commit a; git merge -q -m Merge main`, "", ""},
		{"a person's change", `commit CODEOWNERS; git branch pushed; commit a`, "", ""},
		{"a long change", `commit action.yml "$(seq 20000)"`, "action.yml", "cut at 40 KB"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			verdict, _ := judge(t, test.script, Rules{})
			var got []string
			for _, content := range verdict.Protected {
				got = append(got, content.Path)
			}
			if strings.Join(got, ",") != test.want || !strings.Contains(verdict.Patch, test.shows) {
				t.Errorf("got %v and %.300q, want %q showing %q", got, verdict.Patch, test.want, test.shows)
			}
		})
	}
}

func TestAllowCoversExactlyThoseContents(t *testing.T) {
	first, _ := judge(t, `commit action.yml one`, Rules{})
	rules := Rules{Allowed: first.Protected}
	if verdict, _ := judge(t, `commit a; commit action.yml one`, rules); !verdict.Clean() {
		t.Errorf("the same contents in another commit: %+v", verdict)
	}
	if verdict, _ := judge(t, `commit sub/action.yml one`, rules); verdict.Clean() {
		t.Error("the same contents at another path passed")
	}
	verdict, branch := judge(t, `commit action.yml one; commit action.yml two`, rules)
	if len(verdict.Protected) != 2 || !slices.Contains(verdict.Protected, first.Protected[0]) {
		t.Errorf("further contents: %+v", verdict.Protected)
	}
	if _, err := Guard(t.Context(), branch, Rules{Protect: []string{"["}}); err == nil {
		t.Error("a broken pattern protects nothing, and was no error")
	}
	branch.Head = strings.Repeat("1", 40)
	if _, err := Guard(t.Context(), branch, rules); err == nil {
		t.Error("a commit that cannot be read passed")
	}
}

func TestProtectedPaths(t *testing.T) {
	protection, err := newProtection([]string{"Deploy/**/*.tf", "/infra/"})
	if err != nil {
		t.Fatal(err)
	}
	for want, paths := range map[bool]string{
		true: `.github .GitHub/Workflows/a.yml .github/workflowſ/a.yml .github/actions/x/run.sh tools/action.yaml .github/wake.yml
			.github/wake/chains/a.yml CODEOWNERS docs/codeowners .claude/settings.local.json web/.mcp.json .codex/config.toml
			.gemini/settings.json .github/hooks/a.json opencode.json .opencode/plugin/a.js .agents/hooks.json .husky/pre-commit
			.pre-commit-config.yaml lefthook.yml .gitmodules .lfsconfig deploy/eu/main.tf infra/a/b`,
		false: `README.md CLAUDE.md .github/ISSUE_TEMPLATE/bug.yml .claude/skills/a.md src/action.go deploy/README infrastructure`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if protection.covers(path) != want {
				t.Errorf("%s: want %v", path, want)
			}
		}
	}
}

func TestLinksThatLeadOut(t *testing.T) {
	for target, want := range map[string]bool{
		"b": false, "../b": false, "./../c/d": false,
		"../../b": true, "/etc/passwd": true, `C:\x`: true, `..\..\b`: true, "up/..": true, "../.GIT/config": true,
	} {
		if leadsOut("dir/link", target) != want {
			t.Errorf("%s: want %v", target, want)
		}
	}
}
