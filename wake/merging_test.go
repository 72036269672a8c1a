package wake_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/landing"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// merges is the part of the fake GitHub that merges. A tree is named by the pull requests that it has.
type merges struct {
	rules  model.MergeRules
	order  []int
	states map[model.Ref]model.MergeState // of those that are merged
	checks map[string]model.Checks        // of the check "deploy", on commits of the base
	status map[int]model.MergeStatus
	// These say that the state of one pull request, or the base, is still shown as before the merge.
	staleState int
	staleBase  *model.BranchHealth
	reads      int
}

func (g *github) openPull(number int) *model.Pull {
	pull, _ := list.Find(g.pulls, func(p *model.Pull) bool { return p.Ref == ref(number) })
	return pull
}

func (g *github) fillMerges(snapshot *model.Snapshot, query model.Query) {
	switch q := query.(type) {
	case model.HealthOf:
		health := *cmp.Or(g.merges.staleBase, &g.base)
		if state, has := g.merges.checks[strings.Replace(q.Branch, "main", health.Commit, 1)]; has {
			health.Checks = []model.CheckResult{{Name: "deploy", State: state}}
		}
		model.Answer(snapshot, q, read(g, pullSource, q.Repo, health))
	case model.MergeRulesOf:
		rules := g.merges.rules
		rules.Method = cmp.Or(rules.Method, model.ByMerge)
		model.Answer(snapshot, q, read(g, itemSource, home, rules))
	case model.MergeStateOf:
		state := g.merges.states[q.Pull]
		state.State = g.items[q.Pull].State
		if pull := g.openPull(q.Pull.Number); pull != nil {
			state.Head, state.Status = pull.Commit, cmp.Or(g.merges.status[q.Pull.Number], model.MergeReady)
		} else if q.Pull.Number == g.merges.staleState {
			state = model.MergeState{State: model.Open}
		}
		model.Answer(snapshot, q, read(g, itemSource, home, state))
	default:
		return
	}
	g.merges.reads++
}

func (g *github) merge(m model.Merging) wake.Merged {
	if pull := g.openPull(m.Pull.Number); pull == nil || pull.Commit != m.Head || g.base.Commit != m.At {
		return wake.Merged{Merging: m, Err: model.ErrMoved}
	}
	g.mergeByHand(m.Pull.Number)
	g.merges.order = append(g.merges.order, m.Pull.Number)
	return wake.Merged{Merging: m}
}

func (g *github) mergeByHand(number int) {
	pull := *g.openPull(number)
	g.end(number, model.Merged)
	g.moveBase(fmt.Sprint("merge", number), fmt.Sprint(g.base.Tree, "+", number))
	if g.merges.states == nil {
		g.merges.states = map[model.Ref]model.MergeState{}
	}
	g.merges.states[pull.Ref] = model.MergeState{Head: pull.Commit, Base: pull.Base, Commit: g.base.Commit}
}

func (g *github) moveBase(commit, tree string) {
	g.base.Commit, g.base.Tree = commit, tree
	g.pushes = append(g.pushes, model.Push{Actor: writer, Branch: "main", Commit: commit, At: g.second()})
}

func (s *scenario) takeJob(machine string, kinds ...model.JobKind) *model.Job {
	s.t.Helper()
	return wake.ReportOf[*model.Job](s.do(wake.TakeJob{Machine: machine, Kinds: kinds}))
}

// passed returns the result of a job for several pull requests, in which all of them pass together.
func (s *scenario) passed(job *model.Job) wake.JobDone {
	built, tree := &model.Built{BaseTree: s.base.Tree, Head: "train"}, s.base.Tree
	for _, car := range job.Cars {
		tree += fmt.Sprint("+", car.Pull.Number)
		built.Stops = append(built.Stops, model.Stop{Pull: car.Pull, Change: car.Change, Tree: tree})
	}
	return wake.JobDone{Job: *job, Result: &model.JobResult{Base: s.base.Commit, Built: built}}
}

// rebase ends a job for one pull request with a clean rebase, and pushes that.
func (s *scenario) rebase(job *model.Job) {
	s.t.Helper()
	result := &model.JobResult{Base: s.base.Commit, Rebased: job.Head + "'"}
	if job.Kind == model.JobProof {
		result.Proof = proofOf(result.Rebased, model.ProofPassed)
	}
	s.do(wake.JobDone{Job: *job, Result: result})
	s.wait(minute)
	pull := s.openPull(job.Pull.Number)
	pull.Commit, pull.CommittedAt = result.Rebased, s.second()
	s.pushes = append(s.pushes, model.Push{Actor: writer, Branch: pull.Head, Commit: pull.Commit, At: s.second()})
	s.do(wake.JobDone{Job: *job, Pushed: true})
}

// drain ticks and does the jobs of some kinds, or all, in which everything passes. It returns their kinds.
func (s *scenario) drain(kinds ...model.JobKind) string {
	s.t.Helper()
	var done []string
	for s.tick(); len(done) < 20; {
		merged := len(s.merges.order)
		job := s.takeJob("laptop", kinds...)
		switch {
		case job == nil && len(s.merges.order) > merged:
			continue
		case job == nil:
			return strings.Join(done, " ")
		case job.Pull.IsZero():
			s.do(s.passed(job))
		case job.Kind == model.JobProof && job.Order.Footing.IsZero():
			s.proved(job, proofOf(job.Head, model.ProofPassed))
		default:
			s.rebase(job)
		}
		done = append(done, string(job.Kind))
	}
	s.t.Fatalf("the jobs never end: %v", done)
	return ""
}

// board has an agent's next turn hand in proven work, and builds the train.
func (s *scenario) board(name model.Name, changes ...func(*model.ProofResult)) {
	s.t.Helper()
	s.handIn(name, proofOf(s.newID(), model.ProofPassed, changes...))
	s.drain()
	s.wait(minute)
}

// aboard sets up a train of Bo's pull requests, from 100, for the issues from 1.
func aboard(count int, others ...model.Agent) func(testing.TB) *scenario {
	return func(t testing.TB) *scenario {
		s := withVerify(count, append([]model.Agent{bo}, others...)...)(t)
		s.base.Tree, s.config.Targets = "base", model.Targets{Source: model.TargetSelf} // so that a tick deals nothing
		for range count {
			s.board("bo")
		}
		return s
	}
}

// blocked opens an issue that others block.
func (s *scenario) blocked(number int, by ...int) {
	s.issue(number).Blockers = list.Map(by, ref)
}

// stacked sets up a train in which 101 stands on 100.
func stacked(t testing.TB) *scenario {
	s := aboard(1, cy)(t)
	s.blocked(2, 1)
	s.board("bo")
	return s
}

func land(numbers ...int) wake.Land {
	return wake.Land{Pulls: list.Map(numbers, func(n int) model.Tip { return model.Tip{Pull: ref(n)} })}
}

var landAll = wake.Land{All: true}

// lands does all that is due, and checks what gh-wake has merged, written as "100 101".
func lands(s *scenario, want string) {
	s.t.Helper()
	s.drain()
	if got := strings.Trim(fmt.Sprint(s.merges.order), "[]"); got != want {
		s.t.Fatalf("merged %q, want %q; held are %v", got, want, s.held())
	}
}

func (s *scenario) held() []model.Held {
	return wake.ReportOf[landing.Step](s.preview(wake.TakeJob{Kinds: []model.JobKind{}})).Held
}

func (s *scenario) wantHeld(number int, words string) {
	s.t.Helper()
	held := s.held()
	if !slices.ContainsFunc(held, func(h model.Held) bool { return h.Pull == ref(number) && strings.Contains(h.Reason, words) }) {
		s.t.Fatalf("%d is not held for %q: %v", number, words, held)
	}
}

// steps joins some, with a minute between them.
func steps(all ...step) step {
	return func(s *scenario) {
		s.t.Helper()
		for _, then := range all {
			then(s)
			s.wait(minute)
		}
	}
}
