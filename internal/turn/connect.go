package turn

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/channel"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/catalog"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const maxAdvice = 3

// These stand in for gh and for git's way to GitHub, and name the verb to use.
//
//go:embed shims
var shims embed.FS

// connect opens the turn's channel, and puts the harness where it can reach that and little else.
func (a *agent) connect(ctx context.Context, told brief.Brief) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The agent may read this folder, and nothing else of the journal.
	bin := filepath.Join(filepath.Dir(a.job.Files.Lock), "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return err
	}
	a.onClose(func() { _ = os.RemoveAll(bin) }) // it goes with the journal's record at the latest
	live := &Live{Engine: a.link.Engine, Turn: a.taken, turn: a.turn, brief: told.Text(false)}
	ticket := filepath.Join(bin, "channel.json")
	server, err := channel.Listen(ctx, ticket, a.sub.Confined(), a.link.Verbs(live))
	if err != nil {
		return err
	}
	a.closeChannel = sync.OnceFunc(server.Close)
	a.onClose(a.closeChannel)
	variable := channel.Variable + "=" + ticket
	a.job.Tools = harness.Tools{
		Command: []string{self, "mcp", "--turn"}, Env: append(a.variablesOf(a.taken), variable),
	}
	a.job.AddEnv(variable)
	if !a.sub.Confined() {
		a.job.AddEnv("PATH=" + os.Getenv("PATH") + string(os.PathListSeparator) + filepath.Dir(self))
		return nil
	}
	if err := installShims(bin, self); err != nil {
		return err
	}
	return a.confine(ctx, bin, server.Address())
}

func installShims(bin, self string) error {
	err := os.Symlink(self, filepath.Join(bin, "gh-wake"))
	entries, _ := shims.ReadDir("shims") // it is embedded
	for _, entry := range entries {
		script, _ := shims.ReadFile("shims/" + entry.Name())
		err = errors.Join(err, os.WriteFile(filepath.Join(bin, entry.Name()), script, 0o700))
	}
	return err
}

// confine lets the harness reach its workspace, its own home, the shims in bin and the channel's address.
func (a *agent) confine(ctx context.Context, bin, address string) error {
	private := a.homeOf(a.sub)
	policy, err := private.HarnessPolicy()
	if err != nil {
		return err
	}
	bridge, err := confine.ParseHost(address)
	if err != nil {
		return err
	}
	policy.Path, policy.Hosts = append([]string{bin}, policy.Path...), append(policy.Hosts, bridge)
	if a.box, err = a.openBox(ctx, policy, a.space.Grants); err != nil {
		return err
	}
	a.job.Launch, a.job.Env = a.box.Command, append(private.Env(), a.job.Env...)
	return nil
}

// advice says what a confinement has refused, and which flag would let it through.
func advice(agent model.Name, hosted bool, box *confine.Box, output []byte) string {
	if box == nil {
		return ""
	}
	var phrases []string
	for _, denial := range list.Head(box.Advice(output), maxAdvice) {
		cure := fmt.Sprintf("gh wake join %s %s %s", cmp.Or(agent, "AGENT"), denial.Flag, denial.Value)
		if hosted {
			cure = fmt.Sprintf("the worker's input %s: %s", strings.TrimLeft(denial.Flag, "-"), denial.Value)
		}
		phrases = append(phrases, fmt.Sprintf("%s (to allow it: %s)", denial.What, cure))
	}
	return strings.Join(phrases, ", ")
}

// variablesOf returns the variables that tell a command of its turn.
func (r *Runner) variablesOf(taken model.Turn) []string {
	return []string{
		"WAKE_AGENT=" + string(taken.Pulse.Agent), "WAKE_ITEM=" + taken.Entry.Item.String(),
		"WAKE_KIND=" + string(taken.Entry.Kind), "WAKE_PULSE_ID=" + string(taken.Pulse.ID),
		"WAKE_BRANCH=" + taken.Branch, "WAKE_BASE=" + taken.Base,
		fmt.Sprintf("WAKE_REPO=%s/%s", r.engine.Site.Host, taken.Home),
	}
}

// environment is what the turn's commands get. A confinement adds its own short list.
func (t *turn) environment() []string {
	if t.sub.Confined() {
		return t.variablesOf(t.taken)
	}
	env := t.plainEnvironment(t.taken, t.sub)
	if t.changes != nil {
		env = append(env, "PWD="+t.space.Dir())
	}
	return env
}

// plainEnvironment is that of a command that is not confined.
func (r *Runner) plainEnvironment(taken model.Turn, sub config.Subscription) []string {
	env := append(catalog.Of(sub).Environment(sub, git.Environ()), r.variablesOf(taken)...)
	// gh in the workspace must mean the item's repository.
	if named, repo := os.Getenv("GH_REPO"), taken.Entry.Item.Repo; named != "" && !repo.Is(model.Repo(named)) {
		env = append(env, fmt.Sprintf("GH_REPO=%s/%s", r.engine.Site.Host, repo))
	}
	return env
}
