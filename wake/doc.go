// Package wake holds gh-wake's rules: who is idle, what each agent should pick
// up, who holds which claim and which pulses go out. Begin with [Decide].
//
// The package does no I/O and has no clock or randomness. Its caller must:
//
//  1. read the [State] and call [Decide];
//  2. while [Plan.Needs] is not empty, read those facts into the [Snapshot]
//     and decide again, discarding the earlier plan;
//  3. if [Plan.Changed], store [Plan.State] and [Plan.Events] by
//     compare-and-swap, and start over on losing the race;
//  4. only then apply [Plan.Effects] and start [Plan.Turns].
package wake
