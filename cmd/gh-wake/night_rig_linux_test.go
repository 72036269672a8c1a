package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// An issue's work is a script in the shared folder, or else one file of its own. A fix keeps both sides of a conflict,
// and takes the left side.
const nightAgent = `set -e
n=${WAKE_ITEM##*#}
echo "$WAKE_KIND" >>"$NIGHT/turns"
cat >"$NIGHT/prompt-$n"
if [ "$WAKE_KIND" = fix ]; then
  git diff --name-only --diff-filter=U | xargs -r sed -i '/^[<=>]/d'
  for side in *.side; do test ! -e "$side" || echo left >"$side"; done
elif [ "$WAKE_KIND" = repair ]; then
  rm broken
elif [ -e "$NIGHT/$n" ]; then
  . "$NIGHT/$n"
else
  echo "$n" >>"$n.txt"
fi
git add -A
git commit -qm "Work on $n"
gh wake submit --title "Work on $n"`

// It notes each tree that it runs on. Two sides of one pair must be the same.
const nightCheck = `git rev-parse HEAD^{tree} >>"$NIGHT/trees"
test ! -e broken || exit 1
for side in *-a.side; do
  test ! -e "$side" || test ! -e "${side%-a.side}-b.side" || cmp "$side" "${side%-a.side}-b.side" || exit 1
done`

// night is a repository with default settings but for verify, and scripted agents on one machine.
type night struct {
	user
	shared string
}

// newNight takes so many issues, and a change to the world before it is loaded.
func newNight(t testing.TB, issues int, change func(*sandbox.World)) night {
	t.Helper()
	needConfinement(t)
	world := sandbox.World{Repo: "acme/app", Viewer: "owner", Files: map[string]string{
		".github/wake.yml": "backlog: {source: issues}\nverify: [sh check.sh]\n", "check.sh": nightCheck, "list.txt": "first\n",
	}, Users: []worldfile.User{{Login: "owner", Role: "admin"}}}
	for n := 1; n <= issues; n++ {
		world.Issues = append(world.Issues, worldfile.Issue{Number: n, Title: fmt.Sprint("Issue ", n)})
	}
	if change != nil {
		change(&world)
	}
	text, _ := json.Marshal(world) // parsing fills in what is left out
	world, err := sandbox.ParseWorld(text)
	if err != nil {
		t.Fatal(err)
	}
	n := night{shared: t.TempDir()}
	n.user = newUser(t, world).with("NIGHT=" + n.shared)
	return n
}

func (n night) join(agents ...string) night {
	for _, agent := range agents {
		n.run("gh-wake", "join", agent, "--env", "NIGHT", "--write", n.shared, "--", "sh", "-c", nightAgent)
	}
	return n
}

// inARow has each issue blocked by the one before it.
func inARow(world *sandbox.World) {
	for i := 1; i < len(world.Issues); i++ {
		world.Issues[i].BlockedBy = []int{i}
	}
}

func (n night) script(issue int, text string) {
	if err := os.WriteFile(filepath.Join(n.shared, fmt.Sprint(issue)), []byte(text), 0o600); err != nil {
		n.t.Fatal(err)
	}
}

func (n night) noted(name string) []string {
	text, _ := os.ReadFile(filepath.Join(n.shared, name)) // there may be none yet
	return strings.Fields(string(text))
}

func (n night) fixes() int { return strings.Count(fmt.Sprint(n.noted("turns")), "fix") }

// pass runs the bridge until a round starts no turn and changes no pull request.
func (n night) pass() {
	n.t.Helper()
	for range 60 {
		said, warned, code := n.try("gh-wake", "bridge", "--once")
		if _, isTest := n.t.(*testing.T); isTest {
			n.t.Log(said)
		}
		if code != 0 || strings.Contains(warned, "warning") {
			n.t.Fatalf("the bridge exited with %d:\n%s", code, warned)
		} else if !regexp.MustCompile(` starts \w+ acme| the train t| must give way| has landed| the work on `).MatchString(said) {
			return
		}
	}
	n.t.Fatal("the night does not end")
}

// states counts the pull requests in each state, as in "3 aboard".
func (n night) states() string {
	return strings.Join(n.lines(`[.pulls[].state] | group_by(.)[] | "\(length) \(.[0])"`, "train"), " ")
}

func (n night) api(method, path, body string) string {
	n.t.Helper()
	answer, err := request(n.getenv, "owner", method, path, body)
	if err != nil {
		n.t.Fatal(err)
	}
	return answer
}

func (n night) sh(script string) string {
	n.t.Helper()
	return strings.TrimSpace(n.run("sh", "-ec", "git fetch -qp; git checkout -qf --detach origin/main; "+script))
}

func (n night) pullOf(issue int) string {
	return n.lines(fmt.Sprintf(`.pulls[] | select(.item == "acme/app#%d").pull | ltrimstr("acme/app#")`, issue), "train")[0]
}

func (n night) openIssues() (open []int) {
	var issues []struct {
		Number int
		Pull   *struct{} `json:"pull_request"`
	}
	n.get("issues?per_page=100&direction=asc", &issues)
	for _, issue := range issues {
		if issue.Pull == nil {
			open = append(open, issue.Number)
		}
	}
	return open
}

// expectProvenBase fails unless verify has passed on the base's very tree before, and still does.
func (n night) expectProvenBase() {
	n.t.Helper()
	if tree := n.sh("git rev-parse HEAD^{tree}"); !slices.Contains(n.noted("trees"), tree) {
		n.t.Errorf("verify has never run on the base's tree %s", tree)
	}
	n.sh("sh check.sh")
}

func (n night) expectLanded(count int, args ...string) {
	n.t.Helper()
	out := n.run("gh-wake", append([]string{"land"}, args...)...)
	if strings.Count(out, "has landed") != count {
		n.t.Fatalf("land %q should land %d:\n%s%s", args, count, out, n.run("gh-wake", "log"))
	}
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
