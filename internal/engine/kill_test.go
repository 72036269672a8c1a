package engine_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/internal/testenv"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

func item(number int) model.Ref { return model.Ref{Repo: first.Repo, Number: number} }

// job is what the process under test is given.
type job struct {
	Address, Cache, Machine string
	Pulse                   model.PulseID // ada's turn on issue 1
	Thread, Head            string
}

const jobVariable = "ENGINE_TEST_JOB"

// commands decide one write of every kind in one commit. The tick finds two commands in comments.
func (j job) commands() []wake.Command {
	work := model.Submission{Declared: true, Title: "The work", Branch: "wake/issue-1", Base: "main", Head: j.Head}
	return []wake.Command{
		wake.Say{Agent: "ada", Pulse: j.Pulse, Text: "A comment"},
		wake.FileIssue{Agent: "ada", Pulse: j.Pulse, Title: "A follow-up", SubIssue: true, BlockedBy: []model.Ref{item(4)}},
		wake.Finish{Agent: "ada", Pulse: j.Pulse, Outcome: model.Finished, Ran: true, Report: "A report", Submission: &work},
		wake.Ask{Agent: "bo", Item: item(2), Text: "A question"},
		wake.Publish{Agent: "bo", Item: item(3), Protected: &model.ProtectedChange{Contents: []model.Content{{Path: "CODEOWNERS"}}, Patch: "-A patch"}},
		wake.Say{Agent: "rev", Item: item(5), Thread: j.Thread, Text: "In a thread"},
		wake.PostReview{Agent: "rev", Item: item(5), Verdict: model.Approve, Body: "A review"},
		wake.Tick{Targets: []model.Name{"bo"}},
	}
}

// writes tells where each of them shows, and by what.
var writes = [][2]string{
	{"issues/1/comments", "A comment"}, {"issues/1/comments", "A report"}, {"issues?state=all", `"A follow-up"`},
	{"issues/1/sub_issues", `"A follow-up"`}, {"issues/4/dependencies/blocking", `"A follow-up"`},
	{"pulls?state=all", `"The work"`}, {"issues/comments", "This pull request waits for a person"},
	{"issues/2/comments", "A question"}, {"issues/3/comments", "A patch"}, {"pulls/5/comments", "In a thread"}, {"pulls/5/reviews", "A review"},
	{"issues/6/comments", "Shows this list"}, {"issues/7", "PAUSED"},
}

// TestSenderProcess is the process that is killed. Like a restarted bridge, it only ticks if its commit has landed.
func TestSenderProcess(t *testing.T) {
	var j job
	if json.Unmarshal([]byte(os.Getenv(jobVariable)), &j) != nil {
		t.Skip("it runs only as the child of another test")
	}
	s := stage{T: t}
	e, err := openAt(j.Address, j.Cache, j.Machine)
	s.ok(err)
	stored, err := e.Preview(t.Context())
	s.ok(err)
	commands := j.commands()
	if pulse := stored.State.Agents["ada"].Pulse; pulse == nil || pulse.ID != j.Pulse {
		commands = commands[len(commands)-1:]
	}
	s.want("warnings", s.do(e, commands...).Warnings, "[]")
}

// crashes is a world in which all of those commands can be given.
type crashes struct {
	*stage
	job     job
	handler atomic.Value // the proxy's, for the running process
}

func newCrashes(t *testing.T) *crashes {
	world, err := sandbox.ParseWorld([]byte(`{"private": true,
		"users": [{"login":"owner","role":"admin"}, {"login":"carol","role":"write"}],
		"files": {".github/wake.yml": "backlog: {source: issues}\ntargets: team\nagents: {ada: {}, bo: {}, rev: {login: owner}}"},
		"issues": [{"number":1}, {"number":2}, {"number":3}, {"number":4, "labels":["blocked"]}, {"number":6, "labels":["blocked"]},
			{"number":7}, {"number":8, "parent":7, "labels":["blocked"]}],
		"pulls": [{"number":5, "author":"carol", "reviewRequests":[{"login":"owner"}]}, {"number":9, "head":"wake/issue-1", "state":"CLOSED"}]}`))
	c := &crashes{stage: &stage{T: t}}
	c.ok(err)
	c.server, err = sandbox.Start(sandbox.Options{World: world})
	c.ok(err)
	t.Cleanup(func() { c.ok(c.server.Close()) })
	c.rival = c.other()
	e, err := openAt(c.server.URL(), t.TempDir(), t.TempDir())
	c.ok(err)
	c.call("POST", "issues/7/comments", `{"body":"/wake chain start"}`)
	taken := c.do(e, wake.Claim{Agent: "bo", Item: item(2)}, wake.Claim{Agent: "bo", Item: item(3)},
		wake.Join{Agent: "ada", Route: model.Route{Machine: "m", Adapter: "exec"}}, wake.Tick{Targets: []model.Name{"ada"}}, wake.Take{Agent: "ada", Machine: "m", Slots: 1})
	c.want("ada's item", taken.Turns[0].Entry.Item, first)
	var pull struct{ Head struct{ SHA string } }
	var thread struct{ ID int64 }
	c.ok(json.Unmarshal([]byte(c.call("GET", "pulls/5", "")), &pull))
	c.ok(json.Unmarshal([]byte(c.call("POST", "pulls/5/comments", `{"body":"Why?","path":"changes/5.txt","line":1,"commit_id":"`+pull.Head.SHA+`"}`)), &thread))
	c.call("POST", "issues/6/comments", `{"body":"/wake help"}`)
	c.call("POST", "issues/7/comments", `{"body":"/wake chain pause"}`)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { c.handler.Load().(http.Handler).ServeHTTP(w, r) }))
	t.Cleanup(front.Close)
	c.job = job{Address: front.URL, Machine: t.TempDir(), Pulse: taken.Turns[0].Pulse.ID, Thread: fmt.Sprint("i", thread.ID), Head: "abc"}
	return c
}

// call sends a request as a person.
func (s *stage) call(method, path, body string) string {
	s.Helper()
	req, err := http.NewRequestWithContext(s.Context(), method, s.server.URL()+"/repos/acme/app/"+path, strings.NewReader(body))
	s.ok(err)
	req.Header.Set("Authorization", "token carol")
	resp, err := http.DefaultClient.Do(req)
	s.ok(err)
	answer, err := io.ReadAll(resp.Body)
	s.ok(err)
	s.ok(resp.Body.Close())
	if resp.StatusCode >= http.StatusBadRequest {
		s.Fatalf("%s %s: %s", method, path, answer)
	}
	return string(answer)
}

// run starts the sender behind a proxy, and kills it at the first request that is fatal: before GitHub
// gets that, or after GitHub has acted on it. It returns the request, or nothing if the process ended by itself.
func (c *crashes) run(fatal func(r *http.Request) bool, after bool) (killedAt string) {
	child := exec.Command(os.Args[0], "-test.run=^TestSenderProcess$")
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(c.server.URL(), "http://")})
	var mu sync.Mutex
	c.handler.Store(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if killedAt == "" && !fatal(r) {
			proxy.ServeHTTP(w, r)
			return
		}
		if killedAt == "" {
			if killedAt = r.Method + " " + r.URL.Path; after {
				proxy.ServeHTTP(httptest.NewRecorder(), r)
			}
			_ = child.Process.Kill() // the wait tells whether it worked
		}
		w.WriteHeader(http.StatusBadGateway) // this ends a git that has outlived it
	}))
	j := c.job
	j.Cache = c.TempDir()
	data, err := json.Marshal(j)
	c.ok(err)
	var output strings.Builder
	child.Env, child.Stdout, child.Stderr = append(os.Environ(), jobVariable+"="+string(data)), &output, &output
	mu.Lock()
	err = child.Start()
	mu.Unlock()
	c.ok(err)
	err = child.Wait()
	mu.Lock()
	defer mu.Unlock()
	if (err == nil) != (killedAt == "") {
		c.Fatalf("killed at %q, it ended with %v:\n%s", killedAt, err, &output)
	}
	return killedAt
}

func never(*http.Request) bool { return false }

func (c *crashes) wantEachWriteOnce() {
	c.Helper()
	for _, write := range writes {
		c.want(write[1]+" in "+write[0], strings.Count(c.call("GET", write[0], ""), write[1]), 1)
	}
	c.want("left in the outbox", c.do(c.rival, wake.Status{}).State.Outbox, "[]")
	c.want("filed issues", c.events(model.EventFiled), "[ada]")
	c.want("ada's claim is left", c.do(c.rival, wake.Status{}).State.Work[model.Lock{Item: first}].Claim != nil, false)
}

// The process dies each time that GitHub has made a write and not yet said so, and the next goes on at once.
func TestEachWriteHappensOnceAlthoughItsSenderIsKilledAfterIt(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	c := newCrashes(t)
	died := map[string]int{}
	isNewWrite := func(r *http.Request) bool {
		route := r.Method + " " + r.URL.Path
		// A reaction is sent again by each attempt, as GitHub keeps only one.
		return r.Method != http.MethodGet && strings.HasPrefix(r.URL.Path, "/repos/") && (died[route] == 0 || !strings.HasSuffix(route, "/reactions"))
	}
	deaths := 0
	for at := c.run(isNewWrite, true); at != "" && deaths < 2*len(writes); at = c.run(isNewWrite, true) {
		died[at]++
		deaths++
	}
	if c.wantEachWriteOnce(); deaths < len(writes) {
		t.Errorf("it was killed only at %v", died)
	}
}

func TestEachWriteHappensOnceWhereverItsSenderIsKilled(t *testing.T) {
	if !testenv.Full() {
		t.Skip("it takes minutes; run it with WAKE_TEST_LONG=full")
	}
	t.Parallel()
	for step, more := 1, true; more; step++ {
		for _, when := range []string{"before", "after"} {
			t.Run(fmt.Sprint(when, " request ", step), func(t *testing.T) {
				c, left := newCrashes(t), step
				at := c.run(func(*http.Request) bool { left--; return left == 0 }, when == "after")
				t.Log("killed at", at)
				more = at != ""
				if when == "before" { // another machine goes on, once the lease is over
					c.job.Machine = t.TempDir()
					c.server.Advance(6 * time.Minute)
				}
				c.run(never, false)
				c.wantEachWriteOnce()
			})
		}
		more = more && !t.Failed() && step < 200 // -run may have left the step out
	}
}
