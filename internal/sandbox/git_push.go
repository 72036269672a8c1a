package sandbox

import (
	"net/http"
	"slices"
	"strings"
)

type refUpdate struct{ ref, before, after string }

// push is what a client asks of git-receive-pack.
type push struct {
	updates  []refUpdate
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
			p.updates = append(p.updates, refUpdate{ref: words[2], before: words[0], after: words[1]})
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
	return convert(lines, strings.TrimSpace)
}

func (s *Server) receivePush(req *request, repo *repository) *reply {
	p := parsePush(req.body)
	denyForce := false
	for _, update := range p.updates {
		if rule := repo.brokenRule(req.sender, update); rule != "" {
			return p.decline(update.ref, rule)
		}
		// Only git, with the objects in hand, can tell a force push.
		denyForce = denyForce || slices.Contains(repo.rulesFor(req.sender, update.ref), ruleNoForce)
	}
	if refused := s.refuseWorkflowChange(req, repo, p); refused != nil {
		return refused
	}
	answer := runBackend(req, repo, receivePack, denyForce)
	report := p.report(answer.body)
	landed := filter(p.updates, func(u refUpdate) bool { return slices.Contains(report, "ok "+u.ref) })
	if len(landed) == 0 {
		for _, update := range p.updates {
			if slices.Contains(report, "ng "+update.ref+" non-fast-forward") {
				return p.decline(update.ref, ruleNoForce)
			}
		}
		return answer
	}
	kinds := convert(landed, repo.activityKind)
	s.mu.Lock()
	defer s.mu.Unlock()
	for index, update := range landed {
		if err := s.by(req.sender).refMoved(repo, kinds[index], update); err != nil {
			return textReply(http.StatusInternalServerError, err.Error())
		}
	}
	return answer
}

// decline refuses the whole push in the words of a GitHub ruleset.
func (p push) decline(ref, rule string) *reply {
	explanation := "error: GH013: Repository rule violations found for " + ref + ".\n\n- " +
		ruleViolations[rule] + "\n\n"
	return p.refuse("push declined due to repository rule violations", explanation)
}

func (p push) refuse(reason, explanation string) *reply {
	body := packet("unpack ok\n")
	for _, update := range p.updates {
		body += packet("ng " + update.ref + " " + reason + "\n")
	}
	body += flushPacket
	if p.sideband {
		if body = packet("\x01"+body) + flushPacket; explanation != "" {
			body = packet("\x02"+explanation) + body
		}
	}
	return newReply(http.StatusOK, "application/x-git-receive-pack-result", []byte(body))
}
