package chain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/waits"
	"example.com/gh-wake/wake/world"
)

const (
	buildBatch = 10
	// GitHub allows an account 500 new pieces of content an hour, and then refuses its comments too.
	writesPerHour = 400
	// One machine at a time makes a chain's issues. Another goes on after this long.
	buildLease = 3 * time.Minute
)

// orderBuild asks this machine to make a chain's next issues, unless another is doing that.
func orderBuild(l *ledger.Ledger, chain *model.Chain) {
	build := *chain.Build
	leased := l.Now.Before(build.Until) && (build.Machine != l.Machine || build.Failures > 0)
	if l.Machine == "" || leased || build.Failures >= waits.MaxBuildFailures {
		return
	}
	if hour := l.State.Team.Building; hour.Writes >= writesPerHour && l.Now.Before(hour.Until) {
		placed := list.Only(chain.Places(), func(p model.Place) bool { return p.Node().Placed })
		why := fmt.Sprintf("has %d of its %d issues so far, and waits %s, as GitHub limits the writes of an hour",
			len(placed), len(chain.Places()), times.Until(hour.Until))
		chain.Why, l.Changed = why, l.Changed || why != chain.Why
		return
	}
	if viewer := l.Snapshot.Home.Viewer; build.Until.Sub(l.Now) < buildLease/2 ||
		!slices.Contains(build.Logins, viewer) {
		build.Machine, build.Until, l.Changed = l.Machine, l.Now.Add(buildLease), true
		build.Logins = list.With(list.Without(build.Logins,
			func(login model.Login) bool { return login == viewer }), viewer)
	}
	chain.Build = &build
	order := model.BuildOrder{
		Chain: chain.Name, Run: chain.Run, Authors: build.Logins, Since: chain.StartedAt.Add(-time.Minute),
		Until: build.Until.Add(-buildLease / 4),
	}
	for _, p := range chain.Places() {
		if order.All++; p.Node().Placed {
			order.Done++
			continue
		}
		if repo := p.Repo(l.Home); !slices.Contains(order.Repos, repo) {
			order.Repos = append(order.Repos, repo)
		}
		if len(order.Issues) < buildBatch {
			order.Issues = append(order.Issues, blueprint(l.World, p))
		}
	}
	if build.Failures == 0 {
		chain.Why = fmt.Sprintf("has %d of its %d issues so far", order.Done, order.All)
	}
	ledger.DropEffects(l, func(earlier model.BuildOrder) bool { return earlier.Chain == chain.Name })
	l.Effects = append(l.Effects, order)
}

func blueprint(w *world.World, p model.Place) model.Blueprint {
	node, parent := p.Node(), model.Place{Chain: p.Chain}
	b := model.Blueprint{
		Key: p.Key(), Adopt: node.Item, Repo: p.Repo(w.Home), Title: cmp.Or(node.Title, node.Name),
		Mark: fmt.Sprintf("<!-- gh-wake:chain %s %s -->", p.Chain.Run, p),
	}
	// With the first mark, a mention in the text wakes nobody before the gate opens.
	b.Body = model.ReplyMark + "\n" + b.Mark + "\n\n" + node.Body
	if p.Task != nil {
		parent.Wave, b.Labels = p.Wave, p.Task.Labels
	}
	if p.Wave != nil {
		b.ParentKey, b.Parent = parent.Key(), parent.Node().Item
	}
	return b
}

// countWrites counts one for an issue, and one for its labels.
func countWrites(l *ledger.Ledger, p model.Place) {
	hour := &l.State.Team.Building
	if !l.Now.Before(hour.Until) {
		*hour = model.BuildHour{Until: l.Now.Add(time.Hour)}
	}
	if hour.Writes++; p.Task != nil && len(p.Task.Labels) > 0 {
		hour.Writes++
	}
}

// RecordBuild notes which of a chain's issues were made, and goes on with the rest.
func RecordBuild(l *ledger.Ledger, name, run string, issues map[string]model.Ref, failure error) {
	chain, found := list.Find(l.Chains(), func(c *model.Chain) bool {
		return c.Name == name && c.Run == run && c.Build != nil
	})
	if !found {
		return
	}
	build, missing := *chain.Build, false
	for _, p := range chain.Places() {
		node := p.Node()
		if ref, built := issues[p.Key()]; built && !node.Placed {
			node.Item, node.Made, node.Placed, build.Failures, l.Changed = ref, node.Item.IsZero(), true, 0, true
			countWrites(l, p)
			if node.Body = prose.Cut(node.Body, maxGoalBytes); p.Wave != nil {
				node.Body = ""
			}
		}
		missing = missing || !node.Placed
	}
	chain.Build = &build
	l.ForgetChains()
	switch {
	case chain.Ended():
	case !missing:
		chain.Build, chain.Why = nil, ""
		l.Log(model.Event{Type: model.EventChain, Item: chain.Item, Outcome: "built", Detail: chain.Name})
		l.Leniently(func() { settle(l, chain) })
	case failure != nil:
		build.Failures++
		build.Until, chain.Why, l.Changed = l.Now.Add(buildLease),
			prose.Scrub("lacks some of its issues: "+failure.Error()), true
		l.Problem(fmt.Errorf("the chain %s lacks some of its issues: %w; nothing is made twice if you run: "+
			"gh wake chain start %[1]s", chain.Name, failure))
	default:
		orderBuild(l, chain)
	}
}
