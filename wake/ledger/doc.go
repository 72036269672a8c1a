// Package ledger changes the state: claims and their mirrors on GitHub, holds, pulses, parked items and the outbox.
// Begin with [Ledger]. A rule that can change anything takes one, and the others take only a world.
package ledger
