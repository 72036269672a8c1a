// Package handover writes a handoff when an agent's session ends, and says which ones a later turn inherits.
// Begin with [Write].
package handover
