package engine

import (
	"time"

	"example.com/gh-wake/ghsource"
)

// Fork returns an engine for another goroutine, which starts from what this one has read.
// Call it from the goroutine that uses this one.
func (e *Engine) Fork() *Engine {
	fork := *e
	fork.Progress, fork.effectsRest = nil, map[effectKey]time.Time{}
	if e.snapshot != nil {
		fork.snapshot = e.snapshot.Clone()
	}
	return &fork
}

// KnownSecrets returns the tokens that the engine acts with. Any goroutine may call it.
func (e *Engine) KnownSecrets() (secrets []string) {
	for _, token := range []*ghsource.Token{e.source.Token, e.source.ProjectToken, e.source.CopilotToken} {
		if token == nil {
			continue
		}
		if value, err := token.Value(); err == nil {
			secrets = append(secrets, value)
		}
	}
	return secrets
}
