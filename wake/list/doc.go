// Package list changes slices without touching the original, as the state that was read must stay as it was.
package list
