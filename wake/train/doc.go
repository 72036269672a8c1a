// Package train says which pull requests may board the train, in which order, and who yields when they collide.
// [Cars] gives a machine its job, and [Build] does that on any [Track].
package train
