package wake

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	buildBatch = 10
	// One machine at a time makes a chain's issues. Another goes on after this long.
	buildLease       = 3 * time.Minute
	maxBuildFailures = 5
)

// Build is the making of a chain's issues.
type Build struct {
	Machine  string    `json:"machine"`
	Logins   []Login   `json:"logins"` // of all who have made some
	Until    time.Time `json:"until"`
	Failures int       `json:"failures,omitempty"` // in a row
}

// BuildOrder asks for the next issues of a chain. Each is first looked for by its
// mark, as an earlier order may have been carried out without a receipt.
type BuildOrder struct {
	Chain, Run string
	Repos      []Repo // all that the chain needs, to be checked before anything is made
	Authors    []Login
	Since      time.Time
	Until      time.Time // nothing may be made later
	Issues     []Blueprint
	Done, All  int
}

// Blueprint is one issue of a chain.
type Blueprint struct {
	Key         string // empty for the chain's own
	Adopt       Ref
	Repo        Repo
	Title, Body string
	Mark        string // a line of the body
	Labels      []string
	ParentKey   string
	Parent      Ref // zero if the parent is made in the same order
}

func (d *decision) orderBuild(chain *Chain) {
	build := *chain.Build
	leased := d.Now.Before(build.Until) && (build.Machine != d.Machine || build.Failures > 0)
	if d.Machine == "" || leased || build.Failures >= maxBuildFailures {
		return
	}
	if viewer := d.Snapshot.Home.Viewer; build.Until.Sub(d.Now) < buildLease/2 || !slices.Contains(build.Logins, viewer) {
		build.Machine, build.Until, d.plan.Changed = d.Machine, d.Now.Add(buildLease), true
		build.Logins = with(without(build.Logins, func(login Login) bool { return login == viewer }), viewer)
	}
	chain.Build = &build
	order := BuildOrder{Chain: chain.Name, Run: chain.Run, Authors: build.Logins, Since: chain.StartedAt.Add(-time.Minute), Until: build.Until.Add(-buildLease / 4)}
	for _, p := range chain.places() {
		if order.All++; p.node().Placed {
			order.Done++
			continue
		}
		if repo := p.repo(d.home); !slices.Contains(order.Repos, repo) {
			order.Repos = append(order.Repos, repo)
		}
		if len(order.Issues) < buildBatch {
			order.Issues = append(order.Issues, d.blueprint(p))
		}
	}
	if build.Failures == 0 {
		chain.Why = fmt.Sprintf("has %d of its %d issues so far", order.Done, order.All)
	}
	dropEffects(d, func(earlier BuildOrder) bool { return earlier.Chain == chain.Name })
	d.plan.Effects = append(d.plan.Effects, order)
}

func (d *decision) blueprint(p place) Blueprint {
	node, parent := p.node(), place{chain: p.chain}
	b := Blueprint{Key: p.key(), Adopt: node.Item, Repo: p.repo(d.home), Title: cmp.Or(node.Title, node.Name), Mark: fmt.Sprintf("<!-- gh-wake:chain %s %s -->", p.chain.Run, p)}
	// With the first mark, a mention in the text wakes nobody before the gate opens.
	b.Body = ReplyMark + "\n" + b.Mark + "\n\n" + node.Body
	if p.task != nil {
		parent.wave, b.Labels = p.wave, p.task.Labels
	}
	if p.wave != nil {
		b.ParentKey, b.Parent = parent.key(), parent.node().Item
	}
	return b
}

// Built is the receipt of a [BuildOrder].
type Built struct {
	Chain, Run string
	Issues     map[string]Ref // by key
	Err        error          // what kept the others from being made
}

func (c Built) apply(d *decision) error {
	i := slices.IndexFunc(d.state.Chains, func(chain Chain) bool { return chain.Name == c.Chain && chain.Run == c.Run && chain.Build != nil })
	if i < 0 {
		return nil
	}
	chain, build, missing := &d.state.Chains[i], *d.state.Chains[i].Build, false
	for _, p := range chain.places() {
		node := p.node()
		if ref, built := c.Issues[p.key()]; built && !node.Placed {
			node.Item, node.Made, node.Placed, build.Failures, d.plan.Changed = ref, node.Item.IsZero(), true, 0, true
			if node.Body = cut(node.Body, maxGoalBytes); p.wave != nil {
				node.Body = ""
			}
		}
		missing = missing || !node.Placed
	}
	switch chain.Build, d.placed = &build, nil; {
	case chain.Ended():
	case !missing:
		chain.Build, chain.Why = nil, ""
		d.log(Event{Type: EventChain, Item: chain.Item, Outcome: "built", Detail: chain.Name})
		d.leniently(func() { d.settleChain(chain) })
	case c.Err != nil:
		build.Failures++
		build.Until, chain.Why, d.plan.Changed = d.Now.Add(buildLease), scrub("lacks some of its issues: "+c.Err.Error()), true
		d.problem(fmt.Errorf("the chain %s lacks some of its issues: %w; nothing is made twice if you run: gh wake chain start %[1]s", chain.Name, c.Err))
	default:
		d.orderBuild(chain)
	}
	return nil
}

// beingBuilt keeps an issue out of the backlog between its making and its receipt.
func (d *decision) beingBuilt(item Item) obstacle {
	for _, chain := range d.chains() {
		if b := chain.Build; b != nil && !chain.Ended() && slices.Contains(b.Logins, item.Author) && !item.CreatedAt.Before(chain.StartedAt.Add(-clockSlack)) && item.CreatedAt.Before(b.Until) {
			return because(ExcludedChain, "may be part of the chain %s, whose issues are being made", chain.Name)
		}
	}
	return obstacle{}
}
