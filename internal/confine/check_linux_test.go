package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCheckReportsWhatHeldAndWhatIsOpen(t *testing.T) {
	onEach(t, systems, func(t *testing.T, r *rig) {
		report := must(check(t.Context(), r.machine, r.policy))
		for _, a := range (canaries{}).tryAll() {
			if (a.Ends || r.namespaces()) && !slices.Contains(report.Held, a.What) {
				t.Errorf("%s did not hold", a.What)
			}
		}
		for _, gap := range report.Open {
			if gap.Ends || gap.Cure == "" || r.namespaces() {
				t.Errorf("open: %+v", gap)
			}
		}
		networkHeld := slices.Contains(report.Held, "connecting to a service on this machine")
		if named := slices.ContainsFunc(report.Open, func(g Gap) bool { return strings.Contains(g.What, "metadata") }); named == networkHeld {
			t.Errorf("the report on the network is wrong: %+v", report)
		}
		if left := must(filepath.Glob(r.home + "/*canary*")); len(left) > 0 || string(report.Mechanism) != r.variable(Variable) {
			t.Errorf("%s left %v", report.Mechanism, left)
		}
	})
}

func TestCheckNamesGrantsThatEndTheConfinement(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		if !r.namespaces() && !r.kernel.UnixSockets() {
			t.Skip("this machine cannot grant a socket")
		}
		do(os.Mkdir(r.in("run"), 0o700))
		docker, base := r.listen("unix", r.in("run/docker.sock")), r.policy
		write(r.in("home/.config/gh/hosts.yml"), "canary")
		r.onPath(filepath.Dir(write(r.in("own/bin/tool"), "#!/bin/sh")))
		for _, c := range []struct{ read, write, want string }{
			{write: docker, want: "Docker"},
			{write: r.in("run"), want: "Docker"},
			{read: r.in("home/.config/gh"), want: "your credentials"},
			{write: r.in("home/.config"), want: "your credentials"},
			{write: r.in("home/.local/state"), want: "were to stay hidden"},
			{write: r.in("own"), want: "later run unconfined"},
			{read: r.home, want: "succeeded in reading a file in your home"},
			{read: r.in("home/.config")},
		} {
			r.policy = base
			if c.read != "" {
				r.policy.Read = []string{c.read}
			} else {
				r.policy.Write = []string{r.work, c.write}
			}
			ending := slices.DeleteFunc(must(check(t.Context(), r.machine, r.policy)).Open, func(g Gap) bool { return !g.Ends })
			if c.want == "" && len(ending) > 0 || c.want != "" && (len(ending) != 1 || !strings.Contains(ending[0].What, c.want)) {
				t.Errorf("%+v: got %+v", c, ending)
			}
		}
	})
}

func TestAdviceNamesTheFlagThatCures(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		npmrc, data := write(r.in("home/.npmrc"), "x"), filepath.Dir(write(r.in("home/data/old"), "x"))
		service, socket := r.listen("tcp", "127.0.0.1:0"), r.listen("unix", r.in("db.sock"))
		r.set("DATABASE_URL=x")
		r.policy.Read = []string{data}
		for script, want := range map[string]string{
			"cat " + npmrc:                   "--read " + npmrc,
			"touch " + data + "/new":         "--write " + data,
			r.self + " dial unix " + socket:  "--write " + socket,
			r.self + " dial tcp " + service:  "--host " + strings.Replace(service, "127.0.0.1", "localhost", 1),
			`set -u; echo "${DATABASE_URL}"`: "--env DATABASE_URL",
		} {
			if !r.namespaces() && !r.kernel.Sockets && !r.kernel.OnlyPorts() && strings.Contains(script, " dial ") {
				continue
			}
			box := r.open()
			output, _ := r.run(box, "sh", "-c", script)
			advice := box.Advice([]byte(output))
			if len(advice) != 1 || advice[0].Flag+" "+advice[0].Value != want {
				t.Errorf("%s\nsaid %sand got the advice %v", script, output, advice)
				continue
			}
			cured := *r
			switch value := advice[0].Value; advice[0].Flag {
			case "--read":
				cured.policy.Read = []string{value}
			case "--write":
				cured.policy.Write = []string{r.work, value}
			case "--host":
				cured.policy.Hosts = []Host{must(ParseHost(value))}
			case "--env":
				cured.policy.Env = []string{value + "=x"}
			}
			cured.sh(cured.open(), script)
		}
	})
}

func TestAdviceReadsTheWordsOfCommonTools(t *testing.T) {
	r := systems[1].rig(t)
	docker, file := r.listen("unix", r.in("docker.sock")), write(r.in("home/.m2/settings.xml"), "x")
	_, port, _ := strings.Cut(r.listen("tcp", "127.0.0.1:0"), ":")
	box := r.open()
	for output, want := range map[string]string{
		"Cannot connect to the Docker daemon at unix://" + docker + ". Is the docker daemon running?":   docker,
		"Error: ENOENT: no such file or directory, open '" + file + "'\r\n":                             file,
		"PermissionError: [Errno 13] Permission denied: '" + file + "'":                                 file,
		`connection to server at "localhost" (127.0.0.1), port ` + port + " failed: Connection refused": "localhost:" + port,
		"Error: connect ECONNREFUSED ::1:" + port:                                                       "localhost:" + port,
	} {
		if advice := box.Advice([]byte(output)); len(advice) != 1 || advice[0].Value != want {
			t.Errorf("%s\ngot %v", output, advice)
		}
	}
}

func TestAdviceRaisesNoFalseAlarm(t *testing.T) {
	r := systems[1].rig(t)
	r.set("GH_TOKEN="+token, "BUILD_ID=1", "SSH_AUTH_SOCK="+r.listen("unix", r.in("agent.sock")))
	r.secrets = []string{write(r.in("etc/shadow"), "x")}
	box := r.open()
	for _, output := range []string{
		"--- FAIL: TestAdd\n    " + r.work + "/add_test.go:9: got 3",
		"open " + r.work + "/none: no such file or directory",
		"open " + r.in("home/none") + ": no such file or directory",
		"/bin/sh: 1: pytest: not found",
		"/usr/bin/env: 'ruby': No such file or directory",
		"/bin/sh: 1: cannot create " + r.work + "/a/b: Directory nonexistent",
		"Error: Cannot find module 'x' imported from /usr/lib",
		"cat: " + r.in("etc/shadow") + ": Permission denied",
		"GET /home 404 Not Found",
		"compiled " + write(r.in("home/notes"), "x"),
		"cat: " + write(r.in("home/.ssh/id_ed25519"), "x") + ": No such file or directory",
		"cat: " + write(r.in("home/.local/state/wake/journal"), "x") + ": Permission denied",
		"touch: cannot touch '" + r.home + "/new': Read-only file system",
		"ls: cannot open directory '" + r.home + "': Permission denied",
		"cannot connect to " + r.in("agent.sock"),
		"dial tcp 127.0.0.1:0: connect: connection refused",
		"GH_TOKEN is not set", "OTHER_KEY is required", "BUILD_ID was 7", "XDG_CACHE_HOME is not set",
		strings.Repeat("not found /a/b ", 1<<18),
	} {
		if advice := box.Advice([]byte(output)); len(advice) > 0 {
			t.Errorf("%.200s\ngot %v", output, advice)
		}
	}
}
