// Package backlog says which items anybody could pick up, and what keeps each of the others out.
// Begin with [FreeItems] and [Obstacle].
package backlog
