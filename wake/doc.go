// Package wake holds gh-wake's rules: who is idle, what each agent should pick
// up, who holds which claim and which pulses go out. Begin with [Decide] and its
// example, then follow [Tick], [Take] and [Finish], which are one turn.
//
// The package does no I/O and has no clock or randomness. Its caller must:
//
//  1. read the [State] and call [Decide];
//  2. while [Plan.Needs] is not empty, read those facts into the [Snapshot]
//     and decide again, discarding the earlier plan;
//  3. if [Plan.Changed], store [Plan.State] and [Plan.Events] by
//     compare-and-swap, and start over on losing the race;
//  4. only then apply [Plan.Effects] and start [Plan.Turns].
//
// # How a rule is written
//
// Every verb is a [Command], whose apply method works on a decision: a copy of
// the state, and the plan so far. A rule gets GitHub's facts through lookup.go,
// which notes what is missing and says whether a value is known. What is unknown
// never counts as empty. Most commands first call settle, which brings the state
// up to date with GitHub and the clock.
//
// # The files
//
//   - The frame: decide, config, state, event, effect, error; snapshot,
//     facts, lookup and memo for what was read.
//   - Agents: roster, slot, target, join, checkin; trace and signal for active,
//     idle and ready; hold*, stop, backoff, hours, spend and recall for rest.
//   - Work: release, board*, census and obstacle for the backlog; queue*, with
//     fix, review and reply for its kinds; pull* for whose a pull request is.
//   - A turn, in order: tick*, nudge, pulse, take, compose, finish, judge,
//     report; hosted and copilot where no bridge runs it; due and rota for when
//     to tick.
//   - Claims: claim*, mirror, settle, delivery, withdraw, park, retry, decline;
//     reinstate for a state branch that lost some.
//   - Comments: speech, envelope and slash read them; thread, voice, change and
//     trust say who spoke and may; sweep, order and answer act; notice asks a
//     person.
//   - Writing to GitHub: outbox* stores and sends; verb* are an agent's words;
//     publish and protected hand in its work; mark finds all of it again.
//   - Handoffs: sunset, handoff*, notes, leftovers, standing, pickup.
//   - Chains: chain*, from chain_start by chain_build to chain_settle.
//   - Questions: status, waiting, overview, glance, who, why, night*.
//   - Small values: name, ref, moment, time, text, mask, list.
package wake
