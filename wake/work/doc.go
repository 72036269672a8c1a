// Package work lists an agent's queue. Each kind of work has a file, and a place in the list in kinds.go. Begin with
// [Queue].
package work
