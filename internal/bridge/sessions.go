package bridge

import (
	"maps"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/harness/session"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// ended is the presence of an open session whose agent has since handed off its work (a sunset).
const ended session.Presence = "ended"

// lookAtSessions reports whether a session has opened, closed or come free.
func (b *bridge) lookAtSessions() (changed bool) {
	before := b.sessions
	b.sessions = map[model.Name]session.Presence{}
	for _, sub := range b.agents {
		if !sub.Session {
			continue
		}
		binding := turn.BindingOf(b.dirs, sub)
		now := binding.Presence()
		if now != session.Closed && b.runner.HasEnded(sub, b.last.State.SunsetOf(sub.Agent)) {
			now = ended
		}
		b.sessions[sub.Agent] = now
		// The binding holds the check-ins that a hook could not send, and a turn's end that no hook saw.
		// While commits fail, they are safer there than in memory.
		if b.watch.failures == 0 {
			_ = binding.Send(sub.Agent, func(checkins ...wake.Command) error {
				b.pending = append(b.pending, checkins...)
				return nil
			})
		}
	}
	return !maps.EqualFunc(before, b.sessions, func(was, is session.Presence) bool {
		return was == is || was == session.Idle && is == session.Busy
	})
}

// route tells the team when a session cannot be woken, so that no pulse waits for it.
func (b *bridge) route(sub config.Subscription) model.Route {
	route, harness := turn.RouteOf(b.dirs, sub, b.machineID), string(sub.Adapter)
	route.Away = map[session.Presence]string{
		session.Closed: "it has no open session; start " + harness + " in the checkout where it joined",
		session.Paused: "its session was interrupted, and " + harness + " takes no wake until a person prompts it",
		ended:          "its open session has had its sunset; clear it, or start a new one",
	}[b.sessions[sub.Agent]]
	return route
}
