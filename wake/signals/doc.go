// Package signals says whether an agent is active, idle and ready, which are the three conditions of waking it.
// Begin with [Of].
package signals
