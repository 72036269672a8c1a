// Package schedule says when a bridge must next tick or read GitHub.
package schedule
