package engine

import (
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/wake/model"
)

// Fork returns an engine for another goroutine, which starts from what this one has read.
// Call it from the goroutine that uses this one. The fork is [Engine.Patient], and the receipts
// that it keeps land with the next commit of either.
func (e *Engine) Fork() *Engine {
	fork := *e
	fork.Progress, fork.Patient, fork.mirrorPauses = nil, true, map[model.Effect]time.Time{}
	if fork.Taking, fork.seen = nil, (seenHead{}); e.snapshot != nil {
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
