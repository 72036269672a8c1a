package model

import (
	"cmp"
	"slices"
	"time"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/times"
)

// State is what the state branch holds. The zero State is an empty branch.
type State struct {
	Team     Team
	Agents   map[Name]AgentState
	Backoffs map[Name]Backoff
	Work     map[Lock]Work
	Handoffs map[Name][]Handoff // oldest first
	Chains   []Chain            // oldest first
	Proofs   Proofs
	Train    Train
	Landing  Landing
	Outbox   []Write // oldest first
	Damaged  []Damage
}

// Damage is a stored entry that could not be read.
type Damage struct {
	Path string
	Lock Lock   // set if it was an item's record, whose claim is then unknown
	Why  string // set if it passes a limit, or is missing
	// Agent is set if the entry may have kept that one from working, and Everybody if it may have kept any.
	Agent     Name
	Everybody bool
}

// MayHaveHeld reports whether reading the entry as empty could start a turn that was not to start.
func (d Damage) MayHaveHeld() bool { return d.Everybody || d.Agent != "" }

func (d Damage) String() string {
	if d.Why == "" {
		return d.Path + " on the state branch is corrupt"
	}
	return d.Path + " on the state branch counts as corrupt (" + d.Why + ")"
}

// Team is the state that belongs to no one agent or item.
type Team struct {
	Seq      int64     `json:"seq"`
	Home     Identity  `json:"home,omitzero"`     // whose state this is
	Renames  []Rename  `json:"renames,omitempty"` // the latest, of home and of other repositories
	Holds    []Hold    `json:"holds,omitempty"`
	SweptTo  time.Time `json:"sweptTo,omitzero"`
	Applied  []Applied `json:"applied,omitempty"`
	Exposed  []Exposed `json:"exposed,omitempty"` // one for each repository
	Building BuildHour `json:"building,omitzero"`
	Calls    []Call    `json:"calls,omitempty"`
	// Unpublished has the notices of items that were closed with work that no pull request has.
	Unpublished []Notice `json:"unpublished,omitempty"`

	Release  ReleaseMark  `json:"release,omitzero"`
	Routines []RoutineRun `json:"routines,omitempty"`
	Resumed  []Resumed    `json:"resumed,omitempty"` // one for each account
}

// UnpublishedShownFor is how long an entry of [Team.Unpublished] waits for a person.
const UnpublishedShownFor = 7 * times.OneDay

// Applied remembers a comment that has had its effect.
type Applied struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
}

// AgentState is what is stored about one agent.
type AgentState struct {
	Routes []Route `json:"routes,omitempty"`
	Holds  []Hold  `json:"holds,omitempty"`
	Pulse  *Pulse  `json:"pulse,omitempty"`

	SeenAt      time.Time `json:"seenAt,omitzero"`      // its last claim or check-in
	TurnSince   time.Time `json:"turnSince,omitzero"`   // a turn that it reported itself
	Prompted    bool      `json:"prompted,omitempty"`   // a person started that turn
	TurnEnd     *Moment   `json:"turnEnd,omitempty"`    // set while its last sign of life ended a turn
	Unanswered  bool      `json:"unanswered,omitempty"` // its last pulse expired
	LastOutcome Outcome   `json:"lastOutcome,omitempty"`
	LastEndedAt time.Time `json:"lastEndedAt,omitzero"`

	Recall       *Recall     `json:"recall,omitempty"`
	TurnsToday   []time.Time `json:"turnsToday,omitempty"`
	Fruitless    []Ref       `json:"fruitless,omitempty"`    // the items of its fruitless turns in a row
	LimitStrikes int         `json:"limitStrikes,omitempty"` // usage limits in a row without a reset time
	SetupStrikes int         `json:"setupStrikes,omitempty"` // setup holds in a row
	Charges      []Charge    `json:"charges,omitempty"`      // of the last day
	// FailedOn has the items whose turns broke down since its last good one. Whose fault that was is not known yet.
	FailedOn []Ref `json:"failedOn,omitempty"`
	// AtLimit means that work waits for it, and that the log says which limit keeps it from that.
	AtLimit bool `json:"atLimit,omitempty"`
	// WaitsForAccount means that it has work, and lacks only room on an account that other repositories share.
	WaitsForAccount bool `json:"waitsForAccount,omitempty"`
}

// Route is a subscription: a machine whose bridge runs the agent.
type Route struct {
	Machine string  `json:"machine"`
	Adapter string  `json:"adapter"`
	Account Account `json:"account,omitempty"`
	Family  string  `json:"family,omitempty"`
	// Billed means that it pays by the token there.
	Billed bool `json:"billed,omitempty"`
	// OutOfReach means that its turns there are no processes of the bridge, which so cannot end them.
	OutOfReach bool `json:"outOfReach,omitempty"`
	// Zone is that machine's offset from UTC, as in -07:00. Hours that name no zone are read by it.
	Zone string `json:"zone,omitempty"`
	// Away says why that bridge cannot wake the agent for now, such as a closed session.
	Away string `json:"away,omitempty"`
	// Spent says why its account has no room for it, by what that machine's other repositories use.
	Spent string `json:"spent,omitempty"`
}

// Duty is the part of an item that a claim locks.
type Duty string

// The duties.
const (
	DutyWork   Duty = ""
	DutyReview Duty = "review"
	DutyReply  Duty = "reply"
)

// Lock is what one agent at a time may hold.
type Lock struct {
	Item Ref
	Duty Duty
}

// LocksOf lists an item's locks: for the work, a review and a reply.
func LocksOf(item Ref) []Lock { return []Lock{{item, DutyWork}, {item, DutyReview}, {item, DutyReply}} }

// Work is the record of one lock: what is stored about it, from its first claim until the item closes.
type Work struct {
	Item    Ref       `json:"item"`
	Duty    Duty      `json:"duty,omitempty"`
	Title   string    `json:"title,omitempty"` // as of its last claim
	Owner   Name      `json:"owner,omitempty"`
	Login   Login     `json:"login,omitempty"` // whose token took the last claim
	Branch  string    `json:"branch,omitempty"`
	Claim   *Claim    `json:"claim,omitempty"`
	EndedAt time.Time `json:"endedAt,omitzero"` // when its last claim ended

	Pull        Ref       `json:"pull,omitzero"`     // of an issue: the pull request that ended its claim
	Issue       Ref       `json:"issue,omitzero"`    // of a pull request: that issue
	Rejected    Ref       `json:"rejected,omitzero"` // of an issue: its last pull request, if that was closed unmerged
	DeliveredAt time.Time `json:"deliveredAt,omitzero"`
	Announced   bool      `json:"announced,omitempty"` // of a pull request: that it has no reviewer
	// Opened means that gh-wake opened the item for an agent.
	Opened bool `json:"opened,omitempty"`
	// DuringTurn means that the issue was opened under the login of an unconfined turn, so perhaps by its agent.
	DuringTurn bool `json:"duringTurn,omitempty"`
	// Errand makes an issue one agent's work, and vouches for it.
	Errand *Errand `json:"errand,omitempty"`
	// Dropped has the blockers that were closed undone, and of which a person has been told.
	Dropped []Ref `json:"dropped,omitempty"`
	// WasParked is why it was parked, from a writer's touching it until a turn makes progress.
	WasParked string `json:"wasParked,omitempty"`
	// Owed are the mentions that came while their agents could not work, kept so that they do not expire.
	Owed   []Mention `json:"owed,omitempty"`
	Mirror *Mirror   `json:"mirror,omitempty"`

	Spans  []Span   `json:"spans,omitempty"`
	Counts Counts   `json:"counts,omitzero"`
	Parked *Parking `json:"parked,omitempty"`

	Handed     *Handing    `json:"handed,omitempty"`
	Escalation *Escalation `json:"escalation,omitempty"`
	// Tried says how its latest turns ended, for the agent to which it may be escalated.
	Tried []string `json:"tried,omitempty"`
	// Questions are the latest that were asked under this lock, oldest first.
	Questions []Inquiry `json:"questions,omitempty"`
	Planning  *Planning `json:"planning,omitempty"`
	// Unheard is the last turn that was counted without a receipt.
	Unheard PulseID `json:"unheard,omitempty"`

	Leftovers *Leftovers `json:"leftovers,omitempty"` // as of its last turn's end
	Declines  []Decline  `json:"declines,omitempty"`

	Cost     Dollars   `json:"costUsd,omitempty"` // of all its turns
	Evidence *Evidence `json:"evidence,omitempty"`
	Lease    Lease     `json:"lease,omitzero"` // on its proof or its rebase
	Excuses  []Excuse  `json:"excuses,omitempty"`
	// Shown is a hash of the evidence that the pull request shows.
	Shown string `json:"shown,omitempty"`
	// Drafted means that gh-wake opened an issue's pull request as a draft, because its proof had failed.
	Drafted bool `json:"drafted,omitempty"`

	Stack    Stack  `json:"stack,omitzero"`
	Approved []Word `json:"approved,omitempty"`
	SentBack *Word  `json:"sentBack,omitempty"` // until whoever did that approves it
	Closing  bool   `json:"closing,omitempty"`  // a person has dropped it, or its work is on the base
	// Reverted says how an issue's last pull request had made the base red.
	Reverted *RedBase `json:"reverted,omitempty"`

	Protected *HeldChange `json:"protected,omitempty"`
	Allowed   []Content   `json:"allowed,omitempty"` // the protected files that a writer has let it have
	Relays    []Relay     `json:"relays,omitempty"`
}

// Mention is a comment that calls on an agent.
type Mention struct {
	Agent Name      `json:"agent"`
	Why   string    `json:"why"`
	URL   string    `json:"url"`
	At    time.Time `json:"at"`
}

// Claim is a live claim.
type Claim struct {
	Agent      Name      `json:"agent"`
	Generation int64     `json:"generation"`
	Kind       Kind      `json:"kind"`
	TakenAt    time.Time `json:"takenAt"`
	Head       string    `json:"head,omitempty"` // the commit to review
	Used       Used      `json:"used,omitzero"`  // outside turns
}

// Lock returns the key under which w is stored.
func (w Work) Lock() Lock { return Lock{w.Item, w.Duty} }

// Awaits reports whether it is parked, and a person is asked for that.
func (w Work) Awaits(kind WaitKind) bool { return w.Parked != nil && w.Parked.Awaits == kind }

// LastSpan returns its latest turn, or the zero Span.
func (w Work) LastSpan() (span Span, ok bool) {
	return list.Newest(w.Spans, func(Span) bool { return true })
}

// Clone copies the maps. Their values are replaced whole and never changed in
// place, so that the caller's state stays as it was read.
func (s State) Clone() State {
	s.Agents, s.Backoffs, s.Work = list.CloneMap(s.Agents), list.CloneMap(s.Backoffs), list.CloneMap(s.Work)
	s.Handoffs, s.Chains = list.CloneMap(s.Handoffs), slices.Clone(s.Chains)
	for i, chain := range s.Chains {
		s.Chains[i] = chain.Clone() // these alone are changed in place
	}
	return s
}

// CompareLocks orders locks by item, and then by duty.
func CompareLocks(a, b Lock) int {
	return cmp.Or(CompareRefs(a.Item, b.Item), cmp.Compare(a.Duty, b.Duty))
}

// SortedLocks returns a sorted copy.
func SortedLocks(locks []Lock) []Lock { return slices.SortedFunc(slices.Values(locks), CompareLocks) }

// SunsetOf returns when a sunset was last declared for an agent. No session
// from before that is woken again.
func (s State) SunsetOf(name Name) (at time.Time) {
	for _, h := range s.Handoffs[name] {
		if h.Cause == SunsetDeclared {
			at = h.At
		}
	}
	return at
}

// ChangedAt returns when its last claim began or ended.
func (w Work) ChangedAt() time.Time {
	if w.Claim != nil {
		return w.Claim.TakenAt
	}
	return w.EndedAt
}

// MayPublish reports whether a turn's work may be published when it ends: it is live, holds its claim,
// was not told to stop, and has neither asked a person nor declared a sunset.
func (s State) MayPublish(agent Name, id PulseID) bool {
	pulse := s.Agents[agent].Pulse
	if !pulse.Live() || pulse.ID != id || pulse.Stop != "" || pulse.Asked {
		return false
	}
	claim := s.Work[pulse.Claimed.Lock()].Claim
	return claim != nil && claim.Agent == agent && !s.DeclaredSunset(agent, id)
}

// DeclaredSunset reports whether an agent ended its session by itself during a turn.
func (s State) DeclaredSunset(agent Name, id PulseID) bool {
	return slices.ContainsFunc(s.Handoffs[agent], func(h Handoff) bool {
		return h.Pulse == id && h.Cause == SunsetDeclared
	})
}

// Repos returns the sorted repositories of the items' records.
func (s State) Repos() (repos []Repo) {
	for lock := range s.Work {
		if !slices.Contains(repos, lock.Item.Repo) {
			repos = append(repos, lock.Item.Repo)
		}
	}
	slices.Sort(repos)
	return repos
}
