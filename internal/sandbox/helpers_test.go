package sandbox

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

const repoPath = "/repos/acme/app"

// teamWorld is the default world with a pull request and more kinds of user.
func teamWorld() World {
	w := DefaultWorld()
	w.Files[".github/wake.yml"] = "targets: team\n"
	w.Now = time.Date(2026, 1, 10, 12, 0, 0, 0, time.UTC)
	w.Users = append(w.Users, worldfile.User{Login: "reader", Role: "read"})
	w.Pulls = []worldfile.Pull{{
		Number: 6, Title: "Paginate", Author: "bo-bot", Head: "paginate", Closes: []int{4}, Checks: "CANCELLED",
		CreatedAt: w.Now.Add(-3 * time.Hour), PushedAt: w.Now.Add(-time.Hour),
		Reviews:        []worldfile.Review{{Author: "owner", State: "CHANGES_REQUESTED", CreatedAt: w.Now.Add(-2 * time.Hour)}},
		ReviewRequests: []worldfile.ReviewRequest{{Login: "ada-bot", CreatedAt: w.Now.Add(-time.Hour)}},
	}}
	return w
}

func schemaPath() string { return os.Getenv("WAKE_TEST_SCHEMA") }

func needProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s is not on PATH, and CI must run this test", name)
		}
		t.Skipf("%s is not on PATH", name)
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

type fixture struct {
	*Server
	t      *testing.T
	env    []string
	logged *lockedBuffer
}

func start(t *testing.T, opts Options) *fixture {
	t.Helper()
	f := &fixture{t: t, logged: &lockedBuffer{}}
	opts.Log = f.logged
	var err error
	f.Server, err = Start(opts)
	must(t, err)
	t.Cleanup(func() { must(t, f.Close()) })
	overrides, err := f.Env(t.TempDir())
	must(t, err)
	f.env = append(lists.Filter(os.Environ(), isHarmless), overrides...)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("missing %q in:\n%s", part, got)
		}
	}
}

type response struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// call sends "METHOD /path" as login. Headers come as name, value.
func (f *fixture) call(login, line, body string, headers ...string) response {
	f.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequest(method, f.URL()+strings.Replace(path, "R/", repoPath+"/", 1), strings.NewReader(body))
	must(f.t, err)
	if login != "" {
		req.Header.Set("Authorization", "Bearer "+login)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := http.DefaultClient.Do(req)
	must(f.t, err)
	text, err := io.ReadAll(res.Body)
	must(f.t, err)
	must(f.t, res.Body.Close())
	return response{f.t, res.StatusCode, res.Header, string(text)}
}

func (f *fixture) query(login, query string, variables ...any) response {
	f.t.Helper()
	req := wire.GraphQLRequest{Query: query, Variables: map[string]any{}}
	for i := 0; i < len(variables); i += 2 {
		req.Variables[variables[i].(string)] = variables[i+1]
	}
	body, err := json.Marshal(req)
	must(f.t, err)
	return f.call(login, "POST /graphql", string(body))
}

// inRepo runs a selection on the main repository.
func (f *fixture) inRepo(login, selection string) response {
	f.t.Helper()
	return f.query(login, `{repository(owner:"acme",name:"app"){`+selection+`}}`)
}

func (r response) want(status int, parts ...string) response {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("status %d, want %d: %s", r.status, status, r.body)
	}
	wantText(r.t, r.body, parts...)
	return r
}

// at follows a dotted path into the body. A string comes bare, the rest as JSON.
func (r response) at(path string) string {
	r.t.Helper()
	value := json.RawMessage(r.body)
	for step := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		index, err := strconv.Atoi(step)
		switch {
		case err == nil && json.Unmarshal(value, &list) == nil && index < len(list):
			value = list[index]
		case json.Unmarshal(value, &object) == nil && object[step] != nil:
			value = object[step]
		default:
			r.t.Fatalf("no %s in %s", path, r.body)
		}
	}
	var text string
	if value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

func (r response) wantAt(path, want string) response {
	r.t.Helper()
	if got := r.at(path); got != want {
		r.t.Errorf("%s is %s, want %s", path, got, want)
	}
	return r
}

// checkout is a clone in which programs run as one login.
type checkout struct {
	*fixture
	dir, login string
}

func (f *fixture) checkout(login string) checkout {
	f.t.Helper()
	c := checkout{f, f.t.TempDir(), login}
	must(f.t, f.Clone(c.dir))
	return c
}

func (c checkout) try(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = c.dir, append(c.env[:len(c.env):len(c.env)], "GH_TOKEN="+c.login)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (c checkout) run(program string, args ...string) string {
	c.t.Helper()
	out, err := c.try(program, args...)
	if err != nil {
		c.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return out
}

func (c checkout) fails(program string, args ...string) string {
	c.t.Helper()
	out, err := c.try(program, args...)
	if err == nil {
		c.t.Fatalf("%s %v succeeded:\n%s", program, args, out)
	}
	return out
}

func (c checkout) commit(file, text string) (sha string) {
	c.t.Helper()
	must(c.t, os.WriteFile(filepath.Join(c.dir, file), []byte(text), 0o600))
	c.run("git", "add", file)
	c.run("git", "commit", "-m", text)
	return c.run("git", "rev-parse", "HEAD")
}

func basicHeader(token string) string {
	return "http.extraheader=Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
}
