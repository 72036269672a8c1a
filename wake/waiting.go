package wake

import (
	"fmt"
	"slices"
)

// WaitKind says what waits for a person.
type WaitKind string

// The things that wait for a person.
const (
	WaitParked   WaitKind = "parked"
	WaitSetup    WaitKind = "setup"    // an agent cannot run
	WaitBridge   WaitKind = "bridge"   // nobody takes an agent's pulses
	WaitComposer WaitKind = "composer" // it gives no verdict, so nothing is sent
	WaitHold     WaitKind = "hold"     // it ends only when somebody resumes
	WaitPull     WaitKind = "pull request"
	WaitApproval WaitKind = "approval" // of a chain's gate
	WaitChain    WaitKind = "chain"    // a task cannot start

	WaitWrite     WaitKind = "write"     // it keeps failing
	WaitProtected WaitKind = "protected" // a change needs a writer's allow
	WaitQuestion  WaitKind = "question"
	WaitAnswer    WaitKind = "answer" // an issue's result is no commit
	WaitFiled     WaitKind = "filed"  // an agent's issue needs a person to vouch for it
)

// Wait is something that no agent can move on.
type Wait struct {
	Kind  WaitKind
	Item  Ref  // or
	Agent Name // or neither, for the whole team
	Title string
	Why   string
	Cure  string
}

// Subject names what waits.
func (w Wait) Subject() string {
	switch {
	case !w.Item.IsZero():
		return w.Item.String()
	case w.Agent != "":
		return string(w.Agent)
	}
	return "everybody"
}

// waits lists what the state alone shows to be waiting for a person.
func (d *decision) waits() (waits []Wait) {
	waits = append(d.parkedFor(WaitProtected, WaitQuestion), d.outboxWaits()...)
	for _, hold := range d.state.Team.Holds {
		if hold.Account == "" && hold.ExpiresAt.IsZero() {
			waits = append(waits, Wait{Kind: WaitHold, Why: hold.String(), Cure: "gh wake resume --all"})
		}
	}
	waits = append(waits, d.exposureWaits()...)
	for _, agent := range d.roster().members {
		state, holds := d.state.Agents[agent.Name], d.holds(agent)
		stopped := slices.IndexFunc(state.Holds, func(h Hold) bool { return h.ExpiresAt.IsZero() })
		switch setup := slices.IndexFunc(holds, func(h Hold) bool { return h.Cause == CauseSetup }); {
		case agent.Status != Active:
		case setup >= 0 && agent.leader != agent.Name: // its leader stands for it
		case setup >= 0:
			waits = append(waits, Wait{Kind: WaitSetup, Agent: agent.Name, Why: holds[setup].Reason, Cure: "gh wake doctor"})
		case stopped >= 0:
			waits = append(waits, Wait{Kind: WaitHold, Agent: agent.Name, Why: state.Holds[stopped].String(), Cure: "gh wake resume " + string(agent.Name)})
		case state.Pulse.live():
		case state.Unanswered || state.Pulse.Waiting() && !d.Now.Before(state.Pulse.ExpiresAt):
			waits = append(waits, agent.silence())
		case state.LastOutcome == NoSend:
			waits = append(waits, d.muteComposer(agent.Name)...)
		}
	}
	waits = append(waits, d.parkedFor(WaitParked, WaitAnswer)...)
	for _, damage := range d.state.Damaged {
		if item := damage.Lock.Item; !item.IsZero() {
			waits = append(waits, Wait{Kind: WaitParked, Item: item, Why: "its record on the state branch is corrupt", Cure: "gh wake unclaim " + item.String()})
		}
	}
	return slices.Concat(waits, d.chainWaits(), d.parkedFor(WaitFiled))
}

func (d *decision) parkedFor(kinds ...WaitKind) (waits []Wait) {
	for _, lock := range d.locks() {
		if work := d.state.Work[lock]; work.Parked != nil && slices.Contains(kinds, parkingWait(work).Kind) {
			waits = append(waits, parkingWait(work))
		}
	}
	return waits
}

// muteComposer is the wait of an agent whose composer turns work down without saying so.
func (d *decision) muteComposer(name Name) []Wait {
	var reasons []string
	for _, lock := range d.locks() {
		for _, decline := range d.state.Work[lock].Declines {
			if decline.Agent == name && decline.Mute {
				reasons = append(reasons, decline.Reason)
			}
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	why := fmt.Sprintf("its composer gave no verdict on %s (%s); mend it and join again, or remove it", plural(len(reasons), "item"), reasons[0])
	return []Wait{{Kind: WaitComposer, Agent: name, Why: why, Cure: fmt.Sprintf("gh wake join %s --compose ''", name)}}
}

// silence is the wait of an agent that did not answer its last pulse.
func (m member) silence() Wait {
	wait := Wait{Kind: WaitBridge, Agent: m.Name, Why: "no bridge answered its last pulse", Cure: "gh wake bridge"}
	if m.hostedBy(HostedWorkflow) {
		wait.Why, wait.Cure = "no run of "+m.Route.Workflow+" saw its last pulse through", runsCommand(m.Route.Workflow)
	} else if !m.routed {
		wait.Cure = "gh wake join " + string(m.Name)
	}
	return wait
}

// pullWaits lists the agents' pull requests with which no agent has anything more to do.
func (d *decision) pullWaits() (waits []Wait, known bool) {
	inReview := map[Ref]bool{}
	for _, agent := range d.roster().members {
		if agent.Status == Active && !agent.hostedBy(HostedCopilot) {
			for _, entry := range d.reviews(agent) {
				inReview[entry.Item] = true
			}
		}
	}
	pulls, known := d.allPulls()
	for _, pull := range pulls {
		work := d.state.Work[Lock{Item: pull.Ref}]
		if pull.Draft || d.owner(pull) == "" || inReview[pull.Ref] || work.Claim != nil || work.Parked != nil {
			continue
		}
		if found, troubled := d.fixNeeded(pull); !troubled {
			waits = append(waits, d.pullWait(pull))
		} else if d.member(d.owner(pull)).hostedBy(HostedCopilot) {
			wait := d.pullWait(pull)
			wait.Why = found.why + ", and Copilot mends it only when a person asks"
			wait.Cure = fmt.Sprintf("gh pr comment %d -R %s --body '@copilot please fix this'", pull.Ref.Number, pull.Ref.Repo)
			waits = append(waits, wait)
		}
	}
	return waits, known
}

const noReviewer = "it has no reviewer"

func reviewCommand(pull Ref) string {
	return fmt.Sprintf("gh pr review %d -R %s", pull.Number, pull.Repo)
}

func (d *decision) pullWait(pull Pull) Wait {
	wait := Wait{Kind: WaitPull, Item: pull.Ref, Agent: d.owner(pull), Title: pull.Title, Why: noReviewer, Cure: reviewCommand(pull.Ref)}
	merge := fmt.Sprintf("gh pr merge %d -R %s", pull.Ref.Number, pull.Ref.Repo)
	if pull.Author == d.Snapshot.Home.Viewer && !pull.Author.IsBot() {
		wait.Cure = merge // GitHub takes no approval from its author
	}
	for _, request := range pull.Requests {
		wait.Why = "it waits for a team's review"
		if request.Reviewer != "" {
			wait.Why = "it waits for the review of " + string(person(request.Reviewer))
		}
	}
	for _, remark := range d.sincePush(pull) {
		if remark.Verdict == Approve && d.speaksToAgents(remark) {
			wait.Why, wait.Cure = d.whoWrote(remark)+" approved it", merge
		}
	}
	if why := d.unheard(pull); why != "" {
		wait.Why += "; " + why
		wait.Cure = fmt.Sprintf("gh pr view %d -R %s --comments", pull.Ref.Number, pull.Ref.Repo)
	}
	return wait
}
