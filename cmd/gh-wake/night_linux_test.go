package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/wake/list"
)

func chainOf(waves, tasks int) string {
	text := "title: Big\nwaves:\n"
	for wave := range waves {
		text += fmt.Sprintf("  - name: w%d\n    tasks:\n", wave)
		for task := range tasks {
			text += fmt.Sprintf("      - {name: t%d, title: Task %d of wave %d}\n", task, task, wave)
		}
	}
	return text
}

func TestNightOfAChain(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	waves, tasks := testenv.Size(2, 4), testenv.Size(2, 10)
	n := newNight(t, 0, func(w *sandbox.World) { w.Files[".github/wake/chains/big.yml"] = chainOf(waves, tasks) }).join("ada", "bo", "cy")
	n.hurry(func() { n.run("gh-wake", "chain", "start", "big") })
	n.pass()
	same(t, "by morning", n.states(), fmt.Sprint(waves*tasks, " aboard"))
	expect(t, "what the last stands on", n.lines(".pulls[-1].standsOn | length", "train"), fmt.Sprint(tasks))
	n.expectLanded(waves*tasks, "--all")
	n.expectProvenBase()
	expect(t, "the chain", n.lines(".[].state", "chain", "status"), "COMPLETE")
	same(t, "turns", len(n.noted("turns")), waves*tasks)
}

func TestNightOfAChainThatIsTooDeep(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	n := newNight(t, 0, func(w *sandbox.World) {
		w.Files[".github/wake/chains/big.yml"] = chainOf(3, 1)
		w.Files[".github/wake.yml"] += "limits: {stack: 2}\n"
	}).join("ada")
	n.hurry(func() { n.run("gh-wake", "chain", "start", "big") })
	n.pass()
	same(t, "by morning", n.states(), "2 aboard")
	if said := n.run("gh-wake", "chain", "status", "big"); !strings.Contains(said, "waits for a landing") {
		t.Errorf("the chain says:\n%s", said)
	}
}

func TestNightOfCollisions(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	issues, inText, pairs := testenv.Size(5, 30), testenv.Size(3, 6), testenv.Size(1, 2)
	n := newNight(t, issues, nil).join("ada", "bo", "cy")
	for i := 1; i <= inText; i++ {
		n.script(i, fmt.Sprintf("echo %d >>list.txt", i))
	}
	for i := range pairs {
		n.script(inText+1+i, fmt.Sprintf("echo left >%d-a.side", i))
		n.script(issues-i, fmt.Sprintf("echo right >%d-b.side", i))
	}
	n.pass()
	same(t, "by morning", n.states(), fmt.Sprint(issues, " aboard"))
	same(t, "further turns", n.fixes(), inText-1+pairs)
	n.expectLanded(issues, "--all")
	trees := slices.Compact(slices.Sorted(slices.Values(n.noted("trees"))))
	if t.Logf("%d trees for %d changes", len(trees), issues); len(trees) > 3*issues && testenv.Full() {
		t.Errorf("that is over 3 for each")
	}
	n.expectProvenBase()
	same(t, "lines in the shared file", n.sh("sort -u list.txt | wc -l; wc -l <list.txt"), fmt.Sprintf("%d\n%[1]d", inText+1))
	expect(t, "open issues", n.openIssues())
}

func TestNightOfAPersonAtTheBottomOfAStack(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	mergeBy := func(method string) func(night) {
		return func(n night) { n.api("PUT", "pulls/4/merge", `{"merge_method": "`+method+`"}`) }
	}
	for name, test := range map[string]struct {
		act           func(night)
		states, lines string
		pushes, fixes int
		always        bool
	}{
		"merge":  {act: mergeBy("merge"), states: "2 aboard", lines: "first 1 2 3"},
		"squash": {act: mergeBy("squash"), states: "2 aboard", lines: "first 1 2 3", pushes: 2, always: true},
		"rebase": {act: mergeBy("rebase"), states: "2 aboard", lines: "first 1 2 3", pushes: 2},
		"close":  {act: func(n night) { n.api("PATCH", "pulls/4", `{"state": "closed"}`) }, states: "2 unproven", lines: "first"},
		"amend": {act: func(n night) {
			n.sh("git checkout -q origin/wake/issue-1; echo >more; git add .; git commit -q --amend -m More; git push -qf origin HEAD:wake/issue-1")
		}, states: "3 aboard", lines: "first 1 2 3", pushes: 2},
		"amend the same line": {act: func(n night) {
			n.sh("git checkout -q origin/wake/issue-1; echo 0 >>list.txt; git commit -qa --amend -m Zero; git push -qf origin HEAD:wake/issue-1")
		}, states: "3 aboard", lines: "first 1 0 2 3", pushes: 1, fixes: 1, always: true},
		"push to the base": {act: func(n night) { n.sh("echo >more; git add .; git commit -qm More; git push -q origin HEAD:main") },
			states: "3 aboard", lines: "first 1 2 3"},
	} {
		if !test.always && !testenv.Full() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNight(t, 3, inARow).join("ada")
			for i := 1; i <= 3; i++ {
				n.script(i, fmt.Sprintf("echo %d >>list.txt", i))
			}
			n.pass()
			test.act(n)
			n.pass()
			same(t, "afterwards", n.states(), test.states)
			same(t, "model turns", len(n.noted("turns")), 3+test.fixes)
			expect(t, "rebases", n.lines("length", "log", "--event", "pull.rebased"), fmt.Sprint(test.pushes))
			expect(t, "issues that are still open", list.Tail(n.openIssues(), 2), 2, 3)
			n.run("gh-wake", "land", "--all")
			same(t, "the base", n.sh("echo $(cat list.txt)"), test.lines)
		})
	}
}

func TestNightOfAPersonWhoSquashesTheTopOfAStack(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	n := newNight(t, 3, func(w *sandbox.World) { w.Issues[1].BlockedBy, w.MergeMethods = []int{1}, []string{"squash"} }).join("ada")
	n.script(2, "echo 2 >1.txt") // so the one below then conflicts with the base
	n.pass()
	top := n.pullOf(2)
	needProgram(t, "gh")
	n.run("gh", "pr", "ready", top)
	n.api("PUT", "pulls/"+top+"/merge", `{"merge_method": "squash"}`)
	n.sh("git checkout -q origin/wake/issue-3 3.txt; git commit -qm 'By hand'; git push -q origin HEAD:main")
	n.pass()
	if said := n.run("gh-wake", "land", "--all"); !strings.Contains(said, "are on main already, so it was closed") {
		t.Errorf("land says:\n%s", said)
	}
	same(t, "commits on the base", n.sh("git rev-list --count HEAD"), "3")
	same(t, "what is open", fmt.Sprint(n.states(), n.openIssues()), "[]")
	same(t, "turns", len(n.noted("turns")), 3)
}

func TestNightOfARepositoryWithoutVerify(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	n := newNight(t, 3, func(w *sandbox.World) { w.Files[".github/wake.yml"] = "backlog: {source: issues}\n" }).join("ada")
	n.script(1, "echo left >1-a.side")
	n.script(2, "echo Read me >README.md")
	n.script(3, "echo right >1-b.side")
	runCI := func() {
		var pulls []struct{ Head struct{ SHA string } }
		n.get("pulls", &pulls)
		for _, pull := range pulls {
			state := n.sh("git checkout -q " + pull.Head.SHA + "; sh check.sh >/dev/null && echo success || echo failure")
			n.api("POST", "statuses/"+pull.Head.SHA, `{"state": "`+state+`", "context": "ci"}`)
		}
	}
	n.pass()
	runCI()
	expect(t, "the risks", n.lines(".pulls[].risk", "train"), "high", "low", "high")
	n.expectLanded(1, "--all")
	for range 2 {
		runCI()
		n.run("gh-wake", "tick")
	}
	expect(t, "open issues", n.openIssues(), 3)
	same(t, "what is left", n.states(), "1 failing")
	n.expectProvenBase()
}

func TestNightOfADropAndOfLateChanges(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	n := newNight(t, 5, func(w *sandbox.World) { w.Issues[2].BlockedBy = []int{2} }).join("ada", "bo")
	n.pass()
	third, fourth := n.pullOf(3), n.pullOf(4)
	n.run("gh-wake", "drop", n.pullOf(2))
	same(t, "after the drop", n.states(), "3 aboard 1 unproven")
	_, _, code := n.try("gh-wake", "land", third)
	same(t, "the exit code of landing what stood on it", code, 1)

	// The word is heard only after a push, and after another pull request has boarded.
	id := n.lines(".id", "train")[0]
	n.sh("git checkout -q origin/wake/issue-4; echo >late; git add .; git commit -qm Late; git push -q origin HEAD:wake/issue-4")
	n.api("POST", "issues", `{"title": "Late"}`)
	n.api("POST", "/_sandbox/advance", `{"by": "5m"}`)
	n.pass()
	same(t, "before the word", n.states(), "4 aboard 1 unproven")
	n.api("POST", "issues/"+fourth+"/comments", `{"body": "/wake land all `+id+`"}`)
	n.run("gh-wake", "tick")
	same(t, "the base", n.sh("echo $(ls | grep -v check.sh)"), "1.txt 5.txt list.txt")
	n.expectProvenBase()
}

func TestNightOfStrictRules(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	issues := testenv.Size(3, 30)
	n := newNight(t, issues, func(w *sandbox.World) {
		w.MergeMethods, w.Issues[2].BlockedBy = []string{"squash"}, []int{1}
		w.Rulesets = []worldfile.Ruleset{{
			Branches: []string{"main"}, RequiredChecks: []string{"ci", "wake/proof"}, UpToDate: true, Bypass: []string{"owner"},
		}}
	}).join("ada", "bo", "cy")
	n.pass()
	n.expectLanded(0, "--all")
	checked := map[string]bool{}
	for round := 0; len(n.openIssues()) > 0; round++ {
		var pulls []struct{ Head struct{ SHA string } }
		n.get("pulls?per_page=100", &pulls)
		for _, pull := range pulls {
			if !checked[pull.Head.SHA] {
				n.api("POST", "statuses/"+pull.Head.SHA, `{"state": "success", "context": "ci"}`)
				checked[pull.Head.SHA] = true
			}
		}
		// The token may bypass the rules, so only gh-wake's own care keeps this to one.
		before := len(pulls)
		t.Log(n.run("gh-wake", "tick"))
		n.get("pulls?per_page=100", &pulls)
		if round > issues || before-len(pulls) > 1 {
			t.Fatalf("round %d has merged %d:\n%s", round, before-len(pulls), n.run("gh-wake", "train"))
		}
	}
	same(t, "runs of CI", len(checked), 2*issues-1)
	same(t, "turns", len(n.noted("turns")), issues)
	n.expectProvenBase()
}

func TestNightOfARedBaseAndARevert(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	n := newNight(t, 2, nil).join("ada")
	n.sh("echo >broken; git add .; git commit -qm Break; git push -q origin HEAD:main")
	n.pass()
	same(t, "by morning", n.states(), "3 aboard")
	expect(t, "the first aboard", n.lines(`.pulls | .[1].standsOn == [.[0].pull]`, "train"), "true")
	n.expectLanded(3, "--all")
	n.expectProvenBase()

	for commit, state := range map[string]string{"HEAD": "failure", "HEAD^": "success"} {
		n.api("POST", "statuses/"+n.sh("git rev-parse "+commit), `{"state": "`+state+`", "context": "deploy", "description": "it crashed"}`)
	}
	n.pass()
	expect(t, "what is open", n.lines(`.pulls[] | .state, (.title | startswith("Revert"))`, "train"), "aboard", "true")
	n.expectLanded(1, "--all")
	same(t, "the base", n.sh("echo $(ls *.txt)"), "1.txt list.txt")
	expect(t, "open issues", n.openIssues(), 2)
	n.pass()
	if prompt := strings.Join(n.noted("prompt-2"), " "); !strings.Contains(prompt, "was reverted") || !strings.Contains(prompt, "it crashed") {
		t.Errorf("the brief lacks the failure:\n%s", prompt)
	}
	n.expectLanded(1, "--all")
	same(t, "the base", n.sh("cat 2.txt"), "2")
}

func TestNightOfAPolicyAndAMergeQueue(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	n := newNight(t, 2, func(w *sandbox.World) {
		w.Files[".github/wake.yml"] += "land: approved\n"
		w.Rulesets = []worldfile.Ruleset{{Branches: []string{"main"}, Rules: []string{"merge_queue"}}}
	}).join("ada", "bo")
	n.pass()
	n.run("gh-wake", "approve", n.pullOf(2))
	for range 2 {
		n.pass()
		n.api("POST", "/_sandbox/advance", `{"by": "1m"}`)
	}
	expect(t, "open issues", n.openIssues(), 1)
	n.expectProvenBase()
}

// landKilled runs gh wake land, and kills it at one of its writes: before GitHub gets that, or before the answer comes.
func (n night) landKilled(write int, after bool) {
	direct := n.getenv("GITHUB_SERVER_URL")
	github := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(direct, "http://")})
	ctx, kill := context.WithCancel(n.t.Context())
	defer kill()
	var writes atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fatal := isWrite(r.Method+" "+r.URL.Path) && writes.Add(1) == int32(write); !fatal && ctx.Err() == nil {
			github.ServeHTTP(w, r)
			return
		} else if fatal && after {
			github.ServeHTTP(httptest.NewRecorder(), r)
		}
		kill()
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	cmd := exec.CommandContext(ctx, "gh-wake", "land")
	for _, entry := range n.env {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(entry, direct, proxy.URL))
	}
	cmd.Dir, cmd.WaitDelay = n.dir, time.Second
	if out, err := cmd.CombinedOutput(); err != nil && ctx.Err() == nil {
		n.t.Errorf("land failed by itself: %v\n%s", err, out)
	}
}

func TestNightOfTwoMachinesThatAreKilledWhileLanding(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	issues := testenv.Size(2, 4)
	n := newNight(t, issues, func(w *sandbox.World) { inARow(w); w.MergeMethods = []string{"squash"} }).join("ada")
	n.pass()
	other := n
	other.user = n.with("XDG_STATE_HOME="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir())
	// The word is stored, and nothing else is done yet.
	n.api("POST", "/_sandbox/fault", `{"match": "/merge$", "status": 502, "count": 1}`)
	n.expectLanded(0, "--all")
	for round := 0; len(n.openIssues()) > 0; round++ {
		if round == 20*issues {
			t.Fatalf("the landing does not end:\n%s%s", n.run("gh-wake", "train"), n.run("gh-wake", "log"))
		}
		n.api("POST", "/_sandbox/advance", `{"by": "6m"}`) // past the leases on the outbox
		var both sync.WaitGroup
		both.Go(func() { n.landKilled(1+round%3, round%2 == 0) })
		both.Go(func() { other.landKilled(1+(round/2)%4, round%2 == 1) })
		both.Wait()
	}
	n.run("gh-wake", "land")
	var want []string
	for i := 1; i <= issues; i++ {
		want = append(want, fmt.Sprint(i, ".txt"))
	}
	expect(t, "what each commit on the base adds", strings.Fields(n.sh(fmt.Sprintf("git log --reverse --format= --name-only -%d", issues))), want...)
	same(t, "commits on the base", n.sh("git rev-list --count HEAD"), fmt.Sprint(issues+1))
	n.expectProvenBase()
}
