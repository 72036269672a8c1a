// Package workflow finds the workflows that would run an agent's branch with a secret or a token that can write.
// Begin with [ExposuresOf].
package workflow
