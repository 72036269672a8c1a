package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"
	"mvdan.cc/sh/v3/syntax"
)

// An outage holds an uninstall up this long for each question about a repository.
const uninstallPatience = 20 * time.Second

// leftover is something that uninstall does not remove, since the team may still use it.
type leftover struct {
	What    string `json:"what"`
	Command string `json:"command"`
}

type leftovers []leftover

func (l *leftovers) add(command, format string, args ...any) {
	*l = append(*l, leftover{fmt.Sprintf(format, args...), command})
}

// site is a repository that this machine has to do with.
type site struct {
	name   string // HOST/OWNER/REPO
	agents []config.Subscription
	engine *engine.Engine
	err    error // why GitHub is not asked again
}

// findSites collects the joined repositories, and the current one.
func (u *uninstaller) findSites(cache string) {
	add := func(host string, repo model.Repo) {
		s := &site{name: host + "/" + string(repo), agents: u.machine.For(host, repo)}
		if !slices.ContainsFunc(u.sites, func(other *site) bool { return strings.EqualFold(other.name, s.name) }) {
			if s.engine, s.err = openEngine(s.name, u.warn); s.err == nil {
				s.engine.Dirs.Cache = cache
			}
			u.sites = append(u.sites, s)
		}
	}
	for _, sub := range u.machine.Subscriptions {
		add(sub.Host, sub.Repo)
	}
	if u.open() == nil {
		add(u.Engine.Site.Host, u.Engine.Site.Repo)
	}
}

func routeOf(sub config.Subscription) string {
	return fmt.Sprintf("the route of %s in %s", sub.Agent, sub.Repo)
}

// leaveAll takes this machine's routes off the state branches, as far as GitHub answers.
func (u *uninstaller) leaveAll() (gone []string, stranded leftovers) {
	defer u.Screen.Busy("Leaving the teams")()
	if u.unread {
		return nil, leftovers{{"the route of each agent that had joined", "gh wake leave AGENT -R OWNER/REPO"}}
	}
	for _, s := range u.sites {
		if len(s.agents) > 0 && s.err == nil {
			s.err = s.leave(u.Ctx)
		}
		for _, sub := range s.agents {
			if s.err == nil {
				gone = append(gone, routeOf(sub))
			} else {
				stranded.add(fmt.Sprintf("gh wake leave %s -R %s", sub.Agent, s.name), "%s", routeOf(sub))
			}
		}
	}
	return gone, stranded
}

func (s *site) leave(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, uninstallPatience)
	defer cancel()
	machineID, err := s.engine.Dirs.MachineID()
	if err != nil {
		return err
	}
	// The receipts that still wait would go with the journal.
	var commands []wake.Command
	records, _ := journal.Of(s.engine).Records() // a corrupt one has no receipt to give
	for _, record := range records {
		if record.Receipt != nil && !record.Landed {
			commands = append(commands, *record.Receipt)
		}
	}
	for _, sub := range s.agents {
		commands = append(commands, wake.Leave{Agent: sub.Agent, Machine: machineID})
	}
	_, err = s.engine.Do(ctx, commands...)
	return err
}

func (u *uninstaller) findLeftovers() (left leftovers) {
	defer u.Screen.Busy("Asking GitHub")()
	for _, s := range u.sites {
		if s.err == nil {
			s.err = s.addLeftovers(u.Ctx, &left)
		}
		if s.err != nil {
			u.Screen.Warn("GitHub did not tell what is left in %s: %v", s.name, s.err)
			left.add("list it with gh wake uninstall --dry-run -R "+s.name, "whatever is in %s", s.name)
		}
	}
	if _, err := os.Lstat(filepath.Join(ghconfig.DataDir(), "extensions", "gh-wake")); err == nil {
		left.add("gh extension remove wake", "the extension")
	}
	return left
}

var secretUse = regexp.MustCompile(`\bsecrets\.(\w+)`)

// addLeftovers lists them in the order in which they can be removed.
func (s *site) addLeftovers(ctx context.Context, left *leftovers) error {
	ctx, cancel := context.WithTimeout(ctx, uninstallPatience)
	defer cancel()
	e, repo := s.engine, s.engine.Site.Repo
	result, err := e.Preview(ctx, wake.Traces{})
	if err != nil {
		return err
	}
	traces := wake.ReportOf[*explain.TracesReport](result.Plan)
	*left = slices.Concat(*left, s.inState(result.State), s.onItems(traces))
	filesErr := s.addFiles(ctx, left, result.Config.Agents)
	refs, refsErr := turn.WorkRefs(ctx, e)
	ofState := func(ref string) bool {
		return strings.HasPrefix(ref, statebranch.Refs) || strings.HasPrefix(ref, statebranch.VolumeRefs)
	}
	*left = append(*left, leftRefs(repo, list.Without(refs, ofState), traces.Pulls)...)
	// These come last, since a workflow or an unclaim would make them again.
	remove, address := "gh api --hostname "+e.Site.Host+" -X DELETE ", "repos/"+string(repo)+"/git/"
	if branch := e.Source().StateBranch; result.Head != "" {
		left.add(remove+address+"refs/heads/"+branch, "the branch %s of %s", branch, repo)
	}
	for _, ref := range list.Only(refs, ofState) {
		left.add(remove+shellWord(address+ref), "the ref %s of %s, which outlasts the branch", ref, repo)
	}
	return result.Failure(filesErr, refsErr)
}

// inState lists the claims and the chains that have not ended.
func (s *site) inState(state model.State) (left leftovers) {
	for _, work := range state.Work {
		if work.Claim != nil {
			left.add(fmt.Sprintf("gh wake unclaim %s -R %s", work.Item, s.name),
				"the claim of %s on %s", work.Claim.Agent, work.Item)
		}
	}
	slices.SortFunc(left, func(a, b leftover) int { return cmp.Compare(a.What, b.What) })
	for _, chain := range state.Chains {
		if !chain.Ended() {
			left.add("gh wake chain abort "+shellWord(chain.Name)+" -R "+s.name,
				"the chain %s of %s, with its open issues", chain.Name, s.engine.Site.Repo)
		}
	}
	return left
}

// addFiles lists the config and the workflows, and the secrets that they use.
func (s *site) addFiles(ctx context.Context, left *leftovers, agents []model.Agent) (err error) {
	repo, files := s.engine.Site.Repo, []string{config.RepoPath, config.WorkflowPath}
	for _, agent := range agents {
		if agent.Route != nil && agent.Route.Workflow != "" {
			files = append(files, path.Join(config.WorkflowFolder, agent.Route.Workflow))
		}
	}
	var secrets []string
	for _, file := range list.SortedSet(files) {
		text, failure := s.engine.Source().File(ctx, file)
		err = errors.Join(err, failure)
		if text != nil {
			left.add("in a clone, git rm "+shellWord(file)+", commit and push", "%s in %s", file, repo)
		}
		for _, use := range secretUse.FindAllSubmatch(text, -1) {
			secrets = append(secrets, strings.ToUpper(string(use[1])))
		}
	}
	for _, secret := range list.SortedSet(secrets) {
		if secret != "GITHUB_TOKEN" {
			left.add("gh secret delete "+secret+" -R "+s.name,
				"the secret %s of %s, if it is set and nothing else uses it", secret, repo)
		}
	}
	return err
}

// leftRefs lists the refs of work, and in one line the branches that have no open pull request.
func leftRefs(repo model.Repo, refs []string, open []model.Pull) (left leftovers) {
	const remove = "in a clone, git push origin --delete "
	var branches []string
	for _, ref := range refs {
		switch branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); {
		case ref == model.TrainRef:
			left.add(remove+ref, "the last train, at %s of %s", ref, repo)
		case !isBranch:
			left.add(remove+shellWord(ref), "unfinished work at %s of %s", ref, repo)
		case !slices.ContainsFunc(open, func(p model.Pull) bool { return p.Head == branch && p.Ref.Repo.Is(repo) }):
			branches = append(branches, branch)
		}
	}
	// The shorter name has the lower number.
	slices.SortFunc(branches, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	command := remove + strings.Join(list.Map(branches, shellWord), " ")
	if len(branches) == 1 {
		left.add(command, "the branch %s of %s", branches[0], repo)
	} else if len(branches) > 1 {
		left.add(command, "%d branches of %s without an open pull request", len(branches), repo)
	}
	return left
}

// onItems lists the pull requests with their branches, and what claims have changed on issues and cards.
func (s *site) onItems(traces *explain.TracesReport) (left leftovers) {
	host := s.engine.Site.Host
	named := func(item model.Ref) string { return fmt.Sprintf("%d -R %s/%s", item.Number, host, item.Repo) }
	for _, pull := range traces.Pulls {
		left.add("gh pr close "+named(pull.Ref)+" --delete-branch",
			"the open pull request %s, with its branch %s", pull.Ref, pull.Head)
	}
	for _, a := range traces.Assignments {
		left.add("gh issue edit "+named(a.Item)+" --remove-assignee "+shellWord(string(a.Login)),
			"the assignment of %s to %s", a.Item, a.Login)
	}
	for _, m := range traces.Moves {
		left.add("move its card back", "the Status that a claim gave %s", m.Item)
	}
	return left
}

// shellWord keeps a name from the repository inert in a command that a person may paste.
func shellWord(text string) string {
	word, _ := syntax.Quote(text, syntax.LangBash) // it refuses only a zero byte, which no path has
	return word
}
