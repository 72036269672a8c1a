// Package suite knows a repository's tests, in any language: which files they are, what says how they are run, and
// whether a run has found any. Begin with [Suite.Sort].
package suite
