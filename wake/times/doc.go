// Package times reads, words and compares times and durations.
package times
