package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/sandbox/worldfile"
	"example.com/gh-wake/internal/testenv"
)

const bigChainTeam = `backlog: {source: issues}
agents:
  ada: {account: first}
  bo: {account: first}
  cy: {account: second}
  di: {account: second}
`

// background starts a program, and returns what ends it.
func (u user) background(program string, args ...string) (kill func() (output string)) {
	u.t.Helper()
	var out bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = u.dir, u.env, &out, &out, time.Second
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	kill = func() string {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return out.String()
	}
	u.t.Cleanup(func() { kill() })
	return kill
}

func (u user) advance() {
	if _, err := request(u.getenv, "owner", "POST", "/_sandbox/advance", `{"by":"1s"}`); err != nil {
		u.t.Error(err)
	}
}

// hurry runs GitHub's clock fast, as the making of issues is paced by it.
func (u user) hurry(during func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	defer func() { close(done); <-stopped }()
	go func() {
		defer close(stopped)
		for {
			select {
			case <-done:
				return
			case <-time.After(40 * time.Millisecond):
				u.advance()
			}
		}
	}()
	during()
}

func bigChainWorld(t *testing.T) sandbox.World {
	definition := "title: Big\nwaves:\n"
	for wave := range 8 {
		definition += fmt.Sprintf("  - name: w%d\n    tasks:\n", wave)
		for task := range 5 {
			definition += fmt.Sprintf("      - {name: t%d, title: Task %d of wave %d, repo: acme/%s}\n", task, task, wave, []string{"app", "api"}[task%2])
		}
	}
	world := sandbox.World{Users: defaultWorld(t).Users, Others: []worldfile.OtherRepo{{Repo: "acme/api"}}}
	world.Files = map[string]string{".github/wake.yml": bigChainTeam, ".github/wake/chains/big.yml": definition}
	return world
}

func TestABigChainRunsByItselfOnTwoMachines(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	work := t.TempDir()
	u := newUser(t, bigChainWorld(t)).with("WORK=" + work)
	const victim = "acme/api#5"
	var bridges []func() string
	for _, agents := range [][]string{{"ada", "cy"}, {"bo", "di"}} {
		machine := u.with("XDG_CONFIG_HOME="+t.TempDir(), "XDG_STATE_HOME="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir(), "XDG_DATA_HOME="+t.TempDir())
		for _, agent := range agents {
			machine.run("gh-wake", "join", agent, "--permissions", "bypass", "--", "agent", "trace=start", "die-once="+victim, "trace=end", "close")
		}
		bridges = append(bridges, machine.background("gh-wake", "bridge", "--poll", "500ms"))
	}
	u.hurry(func() { u.run("gh-wake", "chain", "start", "big") })

	var root struct{ State, Body string }
	for moved, size := time.Now(), 0; root.State != "closed"; time.Sleep(200 * time.Millisecond) {
		if trace, _ := os.ReadFile(filepath.Join(work, "trace")); len(trace) > size {
			moved, size = time.Now(), len(trace)
		} else if time.Since(moved) > patience {
			t.Fatalf("it stalled:\n%s\n%s\n%s", u.run("gh-wake", "chain", "status"), bridges[0](), bridges[1]())
		}
		u.advance()                                       // or the agents, who need no time, would outrun GitHub's limit on new content
		u.with("GH_TOKEN=ada-bot").get("issues/1", &root) // on a quota of its own
	}

	var chains []struct {
		Waves []struct {
			Tasks []struct {
				Item     string
				Attempts int
			}
		}
	}
	if err := json.Unmarshal([]byte(u.run("gh-wake", "chain", "status", "big", "--json")), &chains); err != nil {
		t.Fatal(err)
	}
	waveOf, retried := map[string]int{}, []string{}
	for i, wave := range chains[0].Waves {
		for _, task := range wave.Tasks {
			if waveOf[task.Item] = i; task.Attempts != 1 {
				retried = append(retried, fmt.Sprint(task.Item, " ", task.Attempts))
			}
		}
	}
	if expect(t, "tasks with more than one attempt", retried, victim+" 2"); t.Failed() {
		t.Log(u.run("gh-wake", "log", "--jq", `.[] | select(.outcome == "KILLED").detail`))
	}

	// The agents' own record is the judge.
	trace, _ := os.ReadFile(filepath.Join(work, "trace"))
	running, turns, ended := map[string]bool{}, map[string]int{}, 0
	for line := range strings.Lines(string(trace)) {
		fields := strings.Fields(line)
		what, item, agent := fields[0], fields[1], fields[2]
		if what == "start" && (running[item] || ended < 5*waveOf[item]) {
			t.Errorf("%s started on %s too early:\n%s", agent, item, trace)
		}
		if running[item] = what == "start"; what == "start" {
			turns[agent]++
		} else if what == "end" {
			ended++
		}
	}
	first, second := turns["ada"]+turns["bo"], turns["cy"]+turns["di"]
	if ended != 40 || first+second != 41 || min(first, second) < 8 {
		t.Errorf("%d tasks took %d turns on one account and %d on the other, want 40 in 41, and a fair share each", ended, first, second)
		t.Logf("the agents' record:\n%s\nthe bridges:\n%s\n%s", trace, bridges[0](), bridges[1]())
	}
	var comments []struct{ Body string }
	if u.get("issues/1/comments", &comments); len(comments) != 1 || strings.Count(root.Body, "```mermaid") != 1 || !strings.Contains(root.Body, "100%") {
		t.Errorf("want one summary and one status section, got %v under:\n%s", comments, root.Body)
	}
}

func TestAStartThatIsKilledHalfWayMakesNothingTwice(t *testing.T) {
	t.Parallel()
	u := newUser(t, bigChainWorld(t))
	count := func() (issues int) {
		for _, repo := range []string{"app", "api"} {
			var list []struct{}
			u.get("/repos/acme/"+repo+"/issues?per_page=100&state=all", &list)
			issues += len(list)
		}
		return issues
	}
	kill := u.background("gh-wake", "chain", "start", "big")
	for deadline := time.Now().Add(patience); count() < 12 && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	if output := kill(); count() < 12 || count() == 49 {
		t.Fatalf("it was not half-way, with %d issues:\n%s", count(), output)
	}
	u.hurry(func() { u.run("gh-wake", "chain", "start", "big") })
	u.run("gh-wake", "chain", "start", "big")
	expect(t, "issues", []int{count()}, 49)
}
