// Package upkeep follows what people do to a backlog: they hand an issue to an agent in a comment, drop a
// blocker, and move on to the next release. It also opens the issues of routines.
package upkeep
