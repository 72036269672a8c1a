// Package work lists an agent's queue. Each kind of work has a file, and a row in kinds.go. Begin with [Queue].
package work
