// Package turns follows a turn on the state branch, from taking its pulse to judging its receipt, and ends the claims
// that have run their course. Begin with [TakeWaiting] and [Finish].
package turns
