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
func (u *uninstaller) leaveAll() (gone []string, stranded []leftover) {
	defer u.Screen.Busy("Leaving the teams")()
	if u.unread {
		return nil, []leftover{{"the route of each agent that had joined", "gh wake leave AGENT -R OWNER/REPO"}}
	}
	for _, s := range u.sites {
		if len(s.agents) > 0 && s.err == nil {
			s.err = s.leave(u.Ctx)
		}
		for _, sub := range s.agents {
			if s.err == nil {
				gone = append(gone, routeOf(sub))
			} else {
				stranded = append(stranded, leftover{
					routeOf(sub), fmt.Sprintf("gh wake leave %s -R %s", sub.Agent, s.name),
				})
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

func (u *uninstaller) leftovers() (left []leftover) {
	defer u.Screen.Busy("Asking GitHub")()
	for _, s := range u.sites {
		var found []leftover
		if s.err == nil {
			found, s.err = s.leftovers(u.Ctx)
		}
		if left = append(left, found...); s.err != nil {
			u.Screen.Warn("GitHub did not tell what is left in %s: %v", s.name, s.err)
			left = append(left, leftover{
				"whatever is in " + s.name, "list it with gh wake uninstall --dry-run -R " + s.name,
			})
		}
	}
	if _, err := os.Lstat(filepath.Join(ghconfig.DataDir(), "extensions", "gh-wake")); err == nil {
		left = append(left, leftover{"the extension", "gh extension remove wake"})
	}
	return left
}

var secretUse = regexp.MustCompile(`\bsecrets\.(\w+)`)

func (s *site) leftovers(ctx context.Context) (left []leftover, err error) {
	ctx, cancel := context.WithTimeout(ctx, uninstallPatience)
	defer cancel()
	e, repo := s.engine, s.engine.Site.Repo
	result, err := e.Preview(ctx, wake.Traces{})
	if err != nil {
		return nil, err
	}
	leave := func(command, format string, args ...any) {
		left = append(left, leftover{fmt.Sprintf(format, args...), command})
	}
	for _, work := range result.State.Work {
		if work.Claim != nil {
			leave(fmt.Sprintf("gh wake unclaim %s -R %s", work.Item, s.name),
				"the claim of %s on %s", work.Claim.Agent, work.Item)
		}
	}
	slices.SortFunc(left, func(a, b leftover) int { return cmp.Compare(a.What, b.What) })
	for _, chain := range result.State.Chains {
		if !chain.Ended() {
			leave(fmt.Sprintf("gh wake chain abort %s -R %s", shellWord(chain.Name), s.name),
				"the chain %s of %s, with its open issues", chain.Name, repo)
		}
	}
	traces := wake.ReportOf[*explain.TracesReport](result.Plan)
	left, err = append(left, s.onItems(traces)...), result.Failure()

	files := []string{config.RepoPath, config.WorkflowPath}
	for _, agent := range result.Config.Agents {
		if agent.Route != nil && agent.Route.Workflow != "" {
			files = append(files, path.Join(path.Dir(config.WorkflowPath), agent.Route.Workflow))
		}
	}
	var secrets []string
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		text, failure := e.Source().File(ctx, file)
		if err = errors.Join(err, failure); text != nil {
			leave("in a clone, git rm "+shellWord(file)+", commit and push",
				"%s in %s", file, repo)
		}
		for _, use := range secretUse.FindAllSubmatch(text, -1) {
			secrets = append(secrets, strings.ToUpper(string(use[1])))
		}
	}
	for _, secret := range slices.Compact(slices.Sorted(slices.Values(secrets))) {
		if secret != "GITHUB_TOKEN" {
			leave(fmt.Sprintf("gh secret delete %s -R %s", secret, s.name),
				"the secret %s of %s, if it is set and nothing else uses it", secret, repo)
		}
	}
	refs, failure := turn.WorkRefs(ctx, e)
	err = errors.Join(err, failure)
	ofState := func(ref string) bool {
		return strings.HasPrefix(ref, statebranch.Refs) || strings.HasPrefix(ref, statebranch.VolumeRefs)
	}
	left = append(left, leftRefs(repo, list.Without(refs, ofState), traces.Pulls)...)
	// These come last, since a workflow or an unclaim would make them again.
	if branch := e.Source().StateBranch; result.Head != "" {
		leave(fmt.Sprintf("gh api --hostname %s -X DELETE repos/%s/git/refs/heads/%s", e.Site.Host, repo, branch),
			"the branch %s of %s", branch, repo)
	}
	for _, ref := range list.Only(refs, ofState) {
		address := shellWord("repos/" + string(repo) + "/git/" + ref)
		leave(fmt.Sprintf("gh api --hostname %s -X DELETE %s", e.Site.Host, address),
			"the ref %s of %s, which outlasts the branch", ref, repo)
	}
	return left, err
}

// leftRefs lists the refs of work, and in one line the branches that have no open pull request.
func leftRefs(repo model.Repo, refs []string, open []model.Pull) (left []leftover) {
	const remove = "in a clone, git push origin --delete "
	var branches []string
	for _, ref := range refs {
		switch branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); {
		case ref == model.TrainRef:
			left = append(left, leftover{fmt.Sprintf("the last train, at %s of %s", ref, repo), remove + ref})
		case !isBranch:
			what := fmt.Sprintf("unfinished work at %s of %s", ref, repo)
			left = append(left, leftover{what, remove + shellWord(ref)})
		case !slices.ContainsFunc(open, func(p model.Pull) bool { return p.Head == branch && p.Ref.Repo.Is(repo) }):
			branches = append(branches, branch)
		}
	}
	if len(branches) == 0 {
		return left
	}
	// The shorter name has the lower number.
	slices.SortFunc(branches, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	what := fmt.Sprintf("%d branches of %s without an open pull request", len(branches), repo)
	if len(branches) == 1 {
		what = fmt.Sprintf("the branch %s of %s", branches[0], repo)
	}
	return append(left, leftover{what, remove + strings.Join(list.Map(branches, shellWord), " ")})
}

// onItems lists the pull requests with their branches, and what claims have changed on issues and cards.
func (s *site) onItems(traces *explain.TracesReport) (left []leftover) {
	host := s.engine.Site.Host
	named := func(item model.Ref) string { return fmt.Sprintf("%d -R %s/%s", item.Number, host, item.Repo) }
	for _, pull := range traces.Pulls {
		left = append(left, leftover{
			fmt.Sprintf("the open pull request %s, with its branch %s", pull.Ref, pull.Head),
			"gh pr close " + named(pull.Ref) + " --delete-branch",
		})
	}
	for _, a := range traces.Assignments {
		left = append(left, leftover{
			fmt.Sprintf("the assignment of %s to %s", a.Item, a.Login),
			"gh issue edit " + named(a.Item) + " --remove-assignee " + shellWord(string(a.Login)),
		})
	}
	for _, m := range traces.Moves {
		left = append(left, leftover{fmt.Sprintf("the Status that a claim gave %s", m.Item), "move its card back"})
	}
	return left
}

// shellWord keeps a name from the repository inert in a command that a person may paste.
func shellWord(text string) string {
	word, _ := syntax.Quote(text, syntax.LangBash) // it refuses only a zero byte, which no path has
	return word
}
