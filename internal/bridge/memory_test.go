package bridge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/journal"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/schedule"
)

// spread is a span of time that is drawn evenly between two bounds.
type spread struct{ least, most time.Duration }

func (s spread) draw(dice *rand.Rand) time.Duration {
	return s.least + time.Duration(dice.Int64N(int64(s.most-s.least)))
}

// How long things take. These are assumptions, not measurements of GitHub.
var (
	requestTime = spread{200 * time.Millisecond, 600 * time.Millisecond}
	fetchTime   = spread{400 * time.Millisecond, time.Second}
	pushTime    = spread{800 * time.Millisecond, 1800 * time.Millisecond}
)

// As in internal/engine and ghsource.
const (
	configMaxAge  = 30 * time.Second
	takingFactAge = 5 * time.Minute
	maxReadRounds = 200
	cardsPerPage  = 100
	pullsPerPage  = 21
	probeSettles  = 2 * time.Second
)

var (
	site       = ghsource.Site{Host: "github.example", Repo: homeRepo}
	errOffline = errors.New("the machine is offline")
)

// memoryRepository stands in for one process's engine. Every decision is the real
// [wake.Decide]'s, and each request, fetch and push takes virtual time.
type memoryRepository struct {
	hub  *github
	dice *rand.Rand

	err        error // if set, whatever ends from now on fails with it
	refusal    error // if set, every commit reads the state and is refused
	loseAnswer bool  // the next push lands, but is reported as failed

	snapshot     *model.Snapshot
	keepScan     bool
	configReadAt time.Time
	probed       time.Time // the newest change that the last probe saw
	settled      bool      // no change can hide in the same second as that
	forks        map[*engine.Engine]*memoryRepository
	patient      bool
	taking       func(model.Turn)
	seenHead     int // what Head has said
	seenAt       time.Time
	cached       version // the last that was fetched or pushed
	fetchedAt    time.Time
	kept         *[]wake.Sent // shared with the forks
}

// version is the state branch at one commit.
type version struct {
	head   int
	state  model.State
	events []model.Event
}

func newRepository(hub *github, seed uint64) *memoryRepository {
	return &memoryRepository{
		hub: hub, dice: rand.New(rand.NewPCG(seed, 2)), snapshot: model.NewSnapshot(home),
		forks: map[*engine.Engine]*memoryRepository{}, kept: new([]wake.Sent),
	}
}

// spend lets time pass, during which all else goes on.
func (r *memoryRepository) spend(span spread) error {
	length := span.draw(r.dice)
	r.hub.Unlock()
	time.Sleep(length)
	r.hub.Lock()
	return r.err
}

func (r *memoryRepository) Now() time.Time { return r.hub.now() }

func (r *memoryRepository) Head(context.Context) (string, error) {
	r.hub.Lock()
	defer r.hub.Unlock()
	head := r.hub.head // what a request learns is as old as the request
	err := r.spend(requestTime)
	r.seenHead, r.seenAt = head, time.Now()
	return strconv.Itoa(head), err
}

// fetch takes no time where Head has just named the cached version.
func (r *memoryRepository) fetch() (version, error) {
	known := r.seenHead == r.cached.head && time.Since(r.seenAt) <= time.Second && time.Since(r.fetchedAt) < minute
	if r.seenAt = (time.Time{}); known {
		return r.cached, r.err
	}
	r.cached, r.fetchedAt = version{r.hub.head, r.hub.state, r.hub.events}, time.Now()
	return r.cached, r.spend(fetchTime)
}

func (r *memoryRepository) OnTaking(expect func(model.Turn)) { r.taking = expect }

func (r *memoryRepository) Config(context.Context) (model.Config, error) {
	r.hub.Lock()
	defer r.hub.Unlock()
	if time.Since(r.configReadAt) >= configMaxAge {
		if err := r.spend(requestTime); err != nil {
			return model.Config{}, err
		}
		r.configReadAt = time.Now()
	}
	return r.hub.config, nil
}

func (r *memoryRepository) Changed(context.Context) (bool, error) {
	r.hub.Lock()
	defer r.hub.Unlock()
	newest := r.hub.changedAt
	if err := r.spend(requestTime); err != nil {
		return false, err
	}
	changed := !r.settled || !newest.Equal(r.probed)
	r.probed, r.settled = newest, r.Now().Sub(newest) > probeSettles
	return changed, nil
}

func (r *memoryRepository) NextLook(polling schedule.Polling, changedAt time.Time) time.Time {
	return polling.NextLook(r.snapshot, changedAt)
}

func (r *memoryRepository) SetKeepScan(keep bool) { r.keepScan = keep }
func (r *memoryRepository) Forget()               { r.snapshot = r.snapshot.AfterChange() }

func (r *memoryRepository) ForgetUnmarked(at time.Time) { r.snapshot = r.snapshot.Unchanged(at) }

// Link forks the repository for a turn. The link's engine is only the key to that fork.
func (r *memoryRepository) Link(engine.Result) turn.Link {
	r.hub.Lock()
	defer r.hub.Unlock()
	key, fork := new(engine.Engine), newRepository(r.hub, r.dice.Uint64())
	fork.snapshot, fork.keepScan, r.forks[key] = r.snapshot.Clone(), true, fork
	fork.patient, fork.kept = true, r.kept
	return turn.Link{Engine: key}
}

func (r *memoryRepository) takeFork(link turn.Link) *memoryRepository {
	defer delete(r.forks, link.Engine)
	return r.forks[link.Engine]
}

func (r *memoryRepository) Preview(ctx context.Context, commands ...wake.Command) (engine.Result, error) {
	return r.run(ctx, false, commands)
}

func (r *memoryRepository) Commit(ctx context.Context, commands ...wake.Command) (engine.Result, error) {
	return r.run(ctx, true, commands)
}

func (r *memoryRepository) Do(ctx context.Context, commands ...wake.Command) (engine.Result, error) {
	result, err := r.Commit(ctx, commands...)
	if receipts, _ := r.Apply(ctx, result.Effects); len(receipts) > 0 {
		_, err = r.Commit(ctx, receipts...)
	}
	return result, err
}

// run decides until its push wins.
func (r *memoryRepository) run(ctx context.Context, commit bool, commands []wake.Command) (engine.Result, error) {
	settings, err := r.Config(ctx)
	if err != nil {
		return engine.Result{}, err
	}
	hub := r.hub
	hub.Lock()
	defer hub.Unlock()
	var began time.Time
	var kept []wake.Sent
	if commit {
		kept = *r.kept
	}
	for _, sent := range kept {
		sent.Patient = r.patient
		commands = append([]wake.Command{sent}, commands...)
	}
	for attempt := 0; ; attempt++ {
		fetching := time.Now()
		read, err := r.fetch()
		if err != nil {
			return engine.Result{}, err
		}
		state, head := read.state, read.head
		result := engine.Result{Head: strconv.Itoa(head), Config: settings, Home: home, Recent: read.events}
		took := time.Since(fetching)
		if attempt == 0 {
			began = r.Now()
		}
		if commit && r.refusal != nil {
			result.State = state
			return result, r.refusal
		}
		if result.Plan, err = r.decide(state, began, commands...); err != nil || !commit || !result.Changed {
			return result, err
		}
		for _, taken := range result.Turns {
			r.taking(taken)
		}
		if slices.ContainsFunc(commands, isTick) {
			since := began
			if len(result.Turns) > 0 {
				since = began.Add(-takingFactAge)
			}
			_, _ = r.decide(result.State, since, wake.Overview{Stored: true}) // the digest's reads take time too
		}
		if attempt == 0 && head > 0 && schedule.LooksBeforePush(time.Since(fetching)-took, time.Since(hub.landed[head-1])) {
			moved := hub.head != head
			if _ = r.spend(requestTime); moved { // the next fetch or push meets the error
				continue
			}
		}
		pushing := time.Now()
		hub.tried = append(hub.tried, pushing)
		if err := r.spend(pushTime); err != nil {
			return engine.Result{}, err
		}
		if hub.head == head {
			hub.state, hub.head, hub.events = result.State, head+1, append(hub.events, result.Events...)
			hub.landed = append(hub.landed, time.Now())
			if r.cached = (version{hub.head, hub.state, hub.events}); len(result.Turns) > 0 {
				r.fetchedAt = time.Now() // it has swapped the shared claims too
			}
			*r.kept = list.Without(*r.kept, func(s wake.Sent) bool {
				return slices.ContainsFunc(kept, func(landed wake.Sent) bool { return landed.Write.Key == s.Write.Key })
			})
			if r.loseAnswer {
				r.loseAnswer = false
				return engine.Result{}, errOffline
			}
			result.Committed, result.Head = true, strconv.Itoa(hub.head)
			result.Recent = hub.events[max(0, len(hub.events)-100):]
			return result, nil
		}
		// The loser of a race pauses as long as the real engine does.
		took += time.Since(pushing)
		_ = r.spend(spread{0, min(took<<(attempt%4), 20*time.Second)}) // the next fetch meets the error
	}
}

func isTick(command wake.Command) bool {
	_, is := command.(wake.Tick)
	return is
}

func (r *memoryRepository) decide(state model.State, began time.Time, commands ...wake.Command) (wake.Plan, error) {
	in := wake.Input{
		Began: began, Nonce: r.hub.newID(), Config: r.hub.config, State: state, Snapshot: r.snapshot,
		KeepScan: r.keepScan,
	}
	for range maxReadRounds {
		in.Now = r.Now()
		plan := wake.Decide(in, commands...)
		if plan.Needs.Empty() {
			return plan, plan.Refusal
		}
		r.hub.read(r.snapshot, plan.Needs)
		for range r.requestsInARow(plan.Needs) {
			if err := r.spend(requestTime); err != nil {
				return wake.Plan{}, err
			}
		}
	}
	panic(fmt.Sprintf("no decision on %+v", commands))
}

// requestsInARow counts the requests of a round's longest read. The others run beside it.
func (r *memoryRepository) requestsInARow(needs model.Needs) int {
	requests := 1
	if open, page := len(r.hub.pulls), pullsPerPage; len(needs.Pulls) > 0 {
		if open > 2*page {
			page *= 3
		}
		requests = max(1, (open+page-1)/page)
	}
	if needs.Backlog { // the Project, then its pages
		return max(requests, 1+(len(r.hub.cards)+cardsPerPage-1)/cardsPerPage)
	}
	return requests
}

func (r *memoryRepository) Apply(
	_ context.Context, effects []model.Effect,
) (receipts []wake.Command, warnings []string) {
	r.hub.Lock()
	defer r.hub.Unlock()
	for _, effect := range effects {
		at := r.Now()
		if err := r.spend(requestTime); err != nil {
			warnings = append(warnings, err.Error())
			continue
		}
		receipt := r.hub.write(effect)
		switch effect := effect.(type) {
		case model.Assigning:
			delete(r.snapshot.Items, effect.Item)
			receipt = wake.Mirrored{Effect: effect, At: at}
		case model.Moving:
			delete(r.snapshot.Items, effect.Item)
			r.hub.read(r.snapshot, model.Needs{Cards: []model.NodeID{effect.Move.Card}})
			receipt = wake.Mirrored{Effect: effect, At: at}
		}
		if sent, is := receipt.(wake.Sent); is && r.patient && sent.CanWait() {
			*r.kept = list.With(*r.kept, sent)
		} else {
			receipts = append(receipts, receipt)
		}
	}
	return receipts, warnings
}

// memoryJournal is a machine's journal. Its lock is that of the [github].
type memoryJournal struct {
	hub     *github
	records []journal.Record
}

func (j *memoryJournal) Save(record journal.Record) error {
	j.hub.Lock()
	defer j.hub.Unlock()
	j.put(record)
	return nil
}

func (j *memoryJournal) put(record journal.Record) {
	j.records = append(slices.DeleteFunc(j.records, func(r journal.Record) bool {
		return r.Pulse == record.Pulse
	}), record)
}

func (j *memoryJournal) Records() ([]journal.Record, error) {
	j.hub.Lock()
	defer j.hub.Unlock()
	return slices.Clone(j.records), nil
}

// afterCrash returns what the next bridge finds. What the dead one still writes does not reach it.
func (j *memoryJournal) afterCrash() *memoryJournal {
	return &memoryJournal{hub: j.hub, records: slices.Clone(j.records)}
}

func recordOf(taken model.Turn) journal.Record {
	return journal.Record{
		Pulse: taken.Pulse.ID, Agent: taken.Pulse.Agent, Entry: taken.Entry,
		TakenAt: taken.Pulse.TakenAt, TimeLimit: taken.TimeLimit,
	}
}

// finish gives a record its receipt, as a turn does at its end.
func (j *memoryJournal) finish(record journal.Record, receipt wake.Finish) (journal.Record, error) {
	receipt.Agent, receipt.Pulse, receipt.Ran, receipt.EndedAt = record.Agent, record.Pulse, record.Started, j.hub.now()
	record.Receipt, record.Ended = &receipt, time.Now()
	j.put(record)
	return record, nil
}

// stoppedBy is the receipt of a turn whose context has ended.
func stoppedBy(ctx context.Context) wake.Finish {
	_, stopped := errors.AsType[turn.Stopped](context.Cause(ctx))
	return wake.Finish{Outcome: model.TurnFailed, Detail: context.Cause(ctx).Error(), Stopped: stopped}
}

// bareRunner is the part of a runner that a machine without workspaces and open sessions needs.
type bareRunner struct{ journal *memoryJournal }

func (r bareRunner) Recover(
	_ context.Context, record journal.Record, _ config.Subscription, _ turn.Link,
) (journal.Record, error) {
	r.journal.hub.Lock()
	defer r.journal.hub.Unlock()
	return r.journal.finish(record, wake.Finish{Outcome: model.Lost, Detail: "its bridge ended before it did"})
}

func (bareRunner) Expect(context.Context, model.Turn, config.Subscription) {}

func (bareRunner) CanConfine(context.Context) bool { return true }

func (bareRunner) Work(_ context.Context, job model.Job, _ config.Subscription, _ turn.Link) wake.JobDone {
	return wake.JobDone{Job: job, Failure: "this test has no verify"}
}

func (bareRunner) HasEnded(config.Subscription, time.Time) bool { return false }
func (bareRunner) Tidy(context.Context, engine.Result) error    { return nil }

func subscriptionOf(agent model.Name) config.Subscription {
	return config.Subscription{
		Host: site.Host, Repo: site.Repo, Agent: agent, Adapter: config.AdapterExec, Permissions: config.ProfileBypass,
	}
}

// inMemory returns a real bridge whose surroundings are all in memory.
func inMemory(
	opts Options, machineID string, machine *config.Machine, repo *memoryRepository, runner runner, j *memoryJournal,
) *bridge {
	opts.Engine = &engine.Engine{Site: site}
	b := newBridge(opts)
	b.machineID, b.repo, b.runner, b.journal = machineID, repo, runner, j
	b.readMachine = func() (config.Machine, error) {
		repo.hub.Lock()
		defer repo.hub.Unlock()
		return *machine, nil
	}
	b.machine, b.agents = *machine, machine.For(site.Host, site.Repo)
	return b
}
