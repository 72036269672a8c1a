package githttp

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

// push is what a client asks of git-receive-pack.
type push struct {
	updates  []gitrepo.RefUpdate
	sideband bool
	pack     []byte
}

func parsePush(body []byte) push {
	lines, pack := packets(string(body))
	p := push{pack: []byte(pack)}
	for _, line := range lines {
		command, capabilities, _ := strings.Cut(line, "\x00")
		p.sideband = p.sideband || strings.Contains(capabilities, "side-band")
		// The other lines name a shallow clone's boundary.
		if words := strings.Fields(command); len(words) == 3 {
			p.updates = append(p.updates, gitrepo.RefUpdate{Ref: words[2], Before: words[0], After: words[1]})
		}
	}
	return p
}

// report extracts the lines "ok REF" and "ng REF REASON" from git's answer.
func (p push) report(answer []byte) []string {
	lines, _ := packets(string(answer))
	if p.sideband {
		var data string
		for _, line := range lines {
			if payload, ok := strings.CutPrefix(line, "\x01"); ok {
				data += payload
			}
		}
		lines, _ = packets(data)
	}
	return lists.Map(lines, strings.TrimSpace)
}

func receivePush(req *wire.Request, repo *hub.Repository) *wire.Reply {
	p := parsePush(req.Payload)
	denyForce := false
	for _, update := range p.updates {
		if rule := repo.BrokenRule(req.Actor, update); rule != "" {
			return p.decline(update.Ref, rule)
		}
		// Only git, with the objects in hand, can tell a force push.
		denyForce = denyForce || repo.RulesFor(req.Actor, update.Ref).Has(worldfile.RuleNoForce)
	}
	if refused := refuseCommits(req, repo, p); refused != nil {
		return refused
	}
	answer := runService(req, repo, receivePack, denyForce)
	report := p.report(answer.Body)
	landed := lists.Filter(p.updates, func(u gitrepo.RefUpdate) bool { return slices.Contains(report, "ok "+u.Ref) })
	if len(landed) == 0 {
		for _, update := range p.updates {
			if slices.Contains(report, "ng "+update.Ref+" non-fast-forward") {
				return p.decline(update.Ref, worldfile.RuleNoForce)
			}
		}
		return answer
	}
	kinds := lists.Map(landed, repo.ActivityKind)
	req.Begin()
	defer req.End()
	for index, update := range landed {
		if err := repo.RefMoved(req.Act, kinds[index], update); err != nil {
			return wire.Text(http.StatusInternalServerError, err.Error())
		}
	}
	return answer
}

// decline refuses the whole push in the words of a GitHub ruleset.
func (p push) decline(ref, rule string) *wire.Reply {
	explanation := "error: GH013: Repository rule violations found for " + ref + ".\n\n- " +
		worldfile.RuleViolations[rule] + "\n\n"
	return p.refuse("push declined due to repository rule violations", explanation)
}

func (p push) refuse(reason, explanation string) *wire.Reply {
	body := packet("unpack ok\n")
	for _, update := range p.updates {
		body += packet("ng " + update.Ref + " " + reason + "\n")
	}
	body += flushPacket
	if p.sideband {
		if body = packet("\x01"+body) + flushPacket; explanation != "" {
			body = packet("\x02"+explanation) + body
		}
	}
	return wire.NewReply(http.StatusOK, "application/x-git-receive-pack-result", []byte(body))
}

// refuseCommits looks at a push to any ref, with its objects kept apart from the repository's.
func refuseCommits(req *wire.Request, repo *hub.Repository, p push) *wire.Reply {
	guardsWorkflows := req.Actor.WorkflowRefusal("") != ""
	hasPattern := func(u gitrepo.RefUpdate) bool { return len(repo.PatternsFor(req.Actor, u.Ref)) > 0 }
	if !guardsWorkflows && !slices.ContainsFunc(p.updates, hasPattern) || len(p.pack) == 0 {
		return nil
	}
	apart, err := os.MkdirTemp(filepath.Dir(repo.Git.Dir), "incoming-")
	if err != nil {
		return wire.Text(http.StatusInternalServerError, err.Error())
	}
	defer func() { _ = os.RemoveAll(apart) }()
	incoming := repo.Git.With(p.pack,
		"GIT_OBJECT_DIRECTORY="+apart, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+filepath.Join(repo.Git.Dir, "objects"))
	if !incoming.Succeeds("-c", "core.fsync=none", "index-pack", "--stdin", "--fix-thin") {
		return p.refuse("unpacker error", "")
	}
	for _, update := range p.updates {
		if rule := repo.BrokenPattern(req.Actor, update, incoming.With(nil)); rule != "" {
			return p.decline(update.Ref, rule)
		}
		if path := incoming.With(nil).NewWorkflow(update.After); guardsWorkflows && path != "" {
			return p.refuse(req.Actor.WorkflowRefusal(path), "")
		}
	}
	return nil
}
