package turns

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/world"
)

const (
	// A hosted worker gets this long to come for the proofs that wait, and is called so often for one head.
	workerWait  = 20 * time.Minute
	workerCalls = 2
	// Taking a proof and sending its receipt may take this long, besides the commands.
	proofMargin = 5 * time.Minute
)

// TakeProof leases the first pull request that a machine can prove. The machine of its own agent has the grants that
// its tests may need, and so comes first.
func TakeProof(l *ledger.Ledger, machine string, may func(model.Name) bool) *model.ProofJob {
	for _, pull := range evidence.Due(l.World, machine) {
		owner := world.Owner(l.World, pull)
		routes := l.State.Agents[owner].Routes
		ours := len(routes) == 0 ||
			slices.ContainsFunc(routes, func(r model.Route) bool { return r.Machine == machine })
		if !may(owner) || !ours && l.Age(world.PushedAt(l.World, pull)) < l.Config.Windows.Idle {
			continue
		}
		// When the lease ends too early, the work is only done twice.
		lease(l, pull, machine, 3*l.Config.Limits.Verify+proofMargin)
		return &model.ProofJob{Pull: pull.Ref, Agent: owner, Branch: pull.Head, Head: pull.Commit, Base: pull.Base}
	}
	return nil
}

func lease(l *ledger.Ledger, pull model.Pull, machine string, span time.Duration) {
	record := l.Record(pull.Ref)
	next := model.Proving{Head: pull.Commit, Machine: machine, Until: l.Now.Add(span), Tries: 1}
	if last := record.Proving; last != nil && last.Head == pull.Commit {
		next.Tries += last.Tries
		if last.Machine == "" && machine != "" {
			next.Tries-- // calling the worker was this same try
		}
	}
	record.Proving = &next
	l.PutWork(record)
}

// RecordProof takes in the result of a job. Without one, the job was cut short through nobody's fault.
func RecordProof(l *ledger.Ledger, job model.ProofJob, result *model.ProofResult) {
	record := l.Record(job.Pull)
	if last := record.Proving; last != nil && last.Head == job.Head {
		ended := *last
		ended.Until, record.Proving = time.Time{}, &ended
		l.PutWork(record)
	}
	if result == nil {
		return
	}
	ledger.LearnFrom(l, job.Pull, job.Base, *result)
	// Evidence on a newer head must stay. If that is unknown, the head is proven again from its passes.
	if pull, open := l.OpenPull(job.Pull); open && pull.Commit == job.Head {
		record = l.Record(job.Pull)
		issue, _ := world.IssueWork(l.World, pull)
		record.Owner, record.Issue = cmp.Or(record.Owner, job.Agent), cmp.Or(record.Issue, issue.Item)
		l.PutWork(record)
		e := evidence.Stored(l.World, pull)
		e.Proof = &result.Proof
		ledger.PutEvidence(l, job.Pull, e)
	}
}

// CallWorker starts a hosted agent's workflow for the proofs that wait, where no machine has joined that would do them.
func CallWorker(l *ledger.Ledger) {
	agent, hosted := list.Find(l.Roster().Members, func(m model.Member) bool {
		return m.HostedBy(model.HostedWorkflow) && m.Status == model.Active
	})
	comes := slices.ContainsFunc(l.StoredAgents(), func(name model.Name) bool {
		return len(l.State.Agents[name].Routes) > 0 || l.PulseOf(name) != nil && l.PulseOf(name).Dispatch != nil
	})
	if !hosted || comes {
		return
	}
	due := list.Without(evidence.Due(l.World, ""), func(pull model.Pull) bool {
		last := l.Record(pull.Ref).Proving
		return last != nil && last.Head == pull.Commit && last.Machine == "" &&
			(last.Tries >= workerCalls || l.Now.Before(last.Until))
	})
	for _, pull := range due {
		lease(l, pull, "", workerWait)
	}
	if len(due) > 0 {
		l.Effects = append(l.Effects, model.Summons{
			Item: due[0].Ref, Agent: agent.Name, Pulse: model.PulseID("p" + model.ShortHash(l.Nonce, "proof")),
			Workflow: agent.Route.Workflow, Branch: l.Snapshot.Home.DefaultBranch,
		})
	}
}

// afterProof follows a turn with what its proof has shown, whether or not its work was handed in.
func afterProof(l *ledger.Ledger, pulse model.Pulse, receipt model.Receipt) {
	if receipt.Proof == nil {
		return
	}
	base := evidence.BaseOf(l.World)
	if pull, open := l.OpenPull(pulse.Claimed.Item); open {
		base = pull.Base
	}
	ledger.LearnFrom(l, pulse.Claimed.Item, base, *receipt.Proof)
}
