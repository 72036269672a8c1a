// Package wake holds gh-wake's commands, and decides what they come to: who is idle, what each agent should pick
// up, who holds which claim and which pulses go out. Begin with [Decide] and its example, then follow [Tick],
// [Take] and [Finish], which are one turn. The rules themselves are in the packages below this one.
//
// None of them does I/O or has a clock or randomness. The caller must:
//
//  1. read the state and call [Decide];
//  2. while [Plan.Needs] is not empty, read those facts into the snapshot and decide again, discarding the
//     earlier plan;
//  3. if [Plan.Changed], store [Plan.State] and [Plan.Events] by compare-and-swap, and start over on losing the
//     race;
//  4. only then apply [Plan.Effects] and start [Plan.Turns].
//
// Every verb is a [Command]. Most of them first call settle, which brings the state up to date with GitHub and
// the clock.
package wake
