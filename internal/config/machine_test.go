package config

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/wake/model"
	"golang.org/x/sync/errgroup"
)

func subscription(name model.Name, command ...string) Subscription {
	return Subscription{Host: "github.com", Repo: "acme/app", Agent: name, Adapter: AdapterExec, Command: command}
}

func machineWith(t *testing.T, text string) Dirs {
	dirs := Dirs{Config: t.TempDir()}
	wantSame(t, atomicfile.Write(dirs.MachinePath(), []byte(text)), nil)
	return dirs
}

func wantFile(t *testing.T, dirs Dirs, want string) {
	t.Helper()
	data, err := os.ReadFile(dirs.MachinePath())
	wantSame(t, err, nil)
	wantSame(t, string(data), want)
}

const handWritten = "# mine\nagents:\n  - {name: ada, repo: acme/app, adapter: exec, command: [run, 1.10, no, 007]}\n"

func TestAnyArgumentsComeBackExactly(t *testing.T) {
	pieces := append(strings.Fields(`" ' \ \\ \n \x41 \u # : - ? * & ! | > % @ [ ] { } , ~ null true 1.10 0x1F --- ... << $HOME é 日本 🙂`),
		"", " ", "  ", "\n", "\r\n", "\t", "\x00", "\x1a", "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffd")
	random := rand.New(rand.NewPCG(1, 2))
	dirs := Dirs{Config: t.TempDir()}
	for range 60 {
		sub := subscription("007")
		sub.Family, sub.Account = "null", "zoë 1"
		for range 50 {
			var argument strings.Builder
			for range random.IntN(6) {
				argument.WriteString(pieces[random.IntN(len(pieces))])
			}
			if random.IntN(4) == 0 {
				argument.WriteRune(random.Int32N(0x11000))
			}
			sub.Command = append(sub.Command, argument.String())
		}
		if err := dirs.EditMachine(func(m *Machine) { m.Put(sub) }); err != nil {
			t.Fatalf("%+q: %v", sub.Command, err)
		}
		machine, err := dirs.Machine()
		wantSame(t, err, nil)
		wantSame(t, machine, Machine{Turns: 4, Subscriptions: []Subscription{sub}})
	}
}

func TestAnArgumentThatIsNoTextIsRefusedNotChanged(t *testing.T) {
	dirs := machineWith(t, handWritten)
	err := dirs.EditMachine(func(m *Machine) { m.Put(subscription("bo", "caf\xe9")) })
	wantSame(t, strings.Contains(fmt.Sprint(err), "UTF-8"), true)
	wantFile(t, dirs, handWritten)
}

func TestJoiningTwiceLeavesTheFileAlone(t *testing.T) {
	dirs := machineWith(t, handWritten)
	wantSame(t, dirs.EditMachine(func(m *Machine) { m.Put(subscription("ada", "run", "1.10", "no", "007")) }), nil)
	wantFile(t, dirs, handWritten)
}

func TestAMergedCommandIsReplacedNotExtended(t *testing.T) {
	machine, err := machineWith(t, "agents:\n  - &a {name: ada, repo: acme/app, adapter: exec, command: [one]}\n  - <<: *a\n    name: bo\n    command: [two]\n").Machine()
	wantSame(t, err, nil)
	wantSame(t, machine.For("GitHub.com", "Acme/App"), []Subscription{subscription("ada", "one"), subscription("bo", "two")})
	wantSame(t, len(machine.For("git.example.com", "acme/app")), 0)
}

func TestAnUnreadableMachineConfigIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"agents: [":                                            "no valid YAML",
		"colour: red\nformat: 3\n":                             "config.yml:2:9: this file has format 3, but this build reads 2; run: gh extension upgrade wake",
		"agents:\n  - name: ada\n":                             "config.yml:2:5: this agent has no repo",
		handWritten + "turnz: 2\n":                             `config.yml:4:1: unknown key "turnz"`,
		"agents: [{command: ls -l}]":                           "no shell reads it",
		strings.Replace(handWritten, "no,", "~,", 1):           "reads this argument as nothing",
		handWritten + strings.SplitAfter(handWritten, "\n")[2]: `agent "ada" appears twice`,
	} {
		dirs := machineWith(t, text)
		wantProblems(t, dirs.EditMachine(func(m *Machine) { m.Put(subscription("bo", "run")) }), want)
		wantFile(t, dirs, text)
	}
}

func TestEditsAtTheSameTimeLoseNothing(t *testing.T) {
	dirs := machineWith(t, handWritten)
	var group errgroup.Group
	for i := range 8 {
		group.Go(func() error {
			return dirs.EditMachine(func(m *Machine) {
				m.Remove("github.com", "acme/app", "ada")
				m.Put(subscription(model.Name(fmt.Sprint("agent", i)), "run"))
			})
		})
	}
	wantSame(t, group.Wait(), nil)
	machine, err := dirs.Machine()
	wantSame(t, []any{len(machine.Subscriptions), err}, []any{8, nil})
}

func TestARouteSharesAnAccountButHidesTheCommand(t *testing.T) {
	route := subscription("ada", "secret-tool").Route("m1")
	wantSame(t, strings.Contains(fmt.Sprint(route), "secret"), false)
	wantSame(t, subscription("bo", "secret-tool").Route("m1").Account, route.Account)
	wantSame(t, subscription("bo", "secret-tool").Route("m2").Account == route.Account, false)
}

func TestTheMachinesFilesFollowXDGAndItsIDStays(t *testing.T) {
	home := t.TempDir()
	for _, kind := range []string{"CONFIG", "CACHE", "STATE"} {
		t.Setenv("XDG_"+kind+"_HOME", filepath.Join(home, kind))
	}
	dirs, err := FindDirs()
	wantSame(t, err, nil)
	wantSame(t, dirs, Dirs{filepath.Join(home, "CONFIG", "gh-wake"), filepath.Join(home, "CACHE", "gh-wake"), filepath.Join(home, "STATE", "gh-wake")})
	id, err := dirs.MachineID()
	wantSame(t, []any{id != "", err}, []any{true, nil})
	again, err := dirs.MachineID()
	wantSame(t, []any{again, err}, []any{id, nil})
}

const formatOne = `# What this machine runs. gh wake join and leave rewrite this file, without its comments.
format: 1
turns: 2
notify: ["say"]
agents:
  - name: "ada"
    host: "git.example.com"
    repo: "acme/app"
    adapter: claude
    family: "claude"
    command:
      - "claude"
    permissions: "workspace"
    allow:
      - "go test"
    billing-env:
      - "ANTHROPIC_API_KEY"
    setup:
      - ["npm", "ci"]
  - name: "bo"
    host: "github.com"
    repo: "acme/app"
    adapter: exec
    command:
      - "run"
`

func TestFormatOneOpensWholeAndLosesOnlyAllow(t *testing.T) {
	dirs := machineWith(t, formatOne)
	machine, err := dirs.Machine()
	wantSame(t, err, nil)
	wantSame(t, []bool{machine.Subscriptions[0].Confined(), machine.Subscriptions[1].Confined()}, []bool{true, true})
	wantFile(t, dirs, formatOne)

	wantSame(t, dirs.EditMachine(func(m *Machine) { m.Turns = 3 }), nil)
	wantFile(t, dirs, strings.NewReplacer("format: 1\nturns: 2", "format: 2\nturns: 3", "    allow:\n      - \"go test\"\n", "").Replace(formatOne))
}

func TestGrantsComeBackExactly(t *testing.T) {
	dirs, sub := Dirs{Config: t.TempDir()}, subscription("ada", "run")
	sub.Read, sub.Write = []string{filepath.Join(dirs.Config, "a: b #c")}, []string{filepath.Join(dirs.Config, "zoë  1")}
	sub.Env, sub.Hosts, sub.Network = []string{"npm_config_registry"}, []string{"*.example.com", "[::1]:5432"}, NetworkListed
	wantSame(t, dirs.EditMachine(func(m *Machine) { m.Put(sub) }), nil)
	machine, err := dirs.Machine()
	wantSame(t, []any{machine.Subscriptions, err}, []any{[]Subscription{sub}, nil})
}

func TestABadGrantIsRefusedWithItsCure(t *testing.T) {
	for keys, want := range map[string]string{
		"read: [data]":                         "no absolute path",
		"env: [gh_token]":                      "GH_TOKEN would give the agent your rights on GitHub",
		"env: [KEY=hunter2]":                   "a variable's name alone",
		"env: [PATH]":                          "sets PATH itself",
		"hosts: ['https://example.com/a']":     "HOST or HOST:PORT",
		"network: closed":                      "listed",
		"permissions: settings":                "a plain command has no settings",
		"permissions: bypass, network: listed": "this agent has none",
	} {
		_, err := machineWith(t, "agents: [{name: ada, repo: acme/app, adapter: exec, command: [run], "+keys+"}]").Machine()
		wantProblems(t, err, want)
	}
}
