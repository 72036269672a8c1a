package turn

import (
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
)

// Check is the verdict of the guard and the proof, as verify and submit give it.
type Check struct {
	OK        bool       `json:"ok"`
	Size      model.Size `json:"size"`
	Refusals  []string   `json:"refusals"`
	Protected []string   `json:"protected"` // the paths that a writer must allow
	Notes     []string   `json:"notes"`
	// Proof is nil if no command was run.
	Proof *model.Assessment `json:"-"`
}

func (g guarded) check() Check {
	return Check{
		OK: !g.refused(), Size: g.Size, Refusals: append([]string{}, g.refusals()...),
		Protected: append([]string{}, model.PathsOf(g.Verdict.Protected)...), Notes: append([]string{}, g.Notes...),
	}
}

// with adds a proof. Only a pass is OK, and a run that had no tests to fail.
func (c Check) with(result *model.ProofResult, commands model.Commands, allowed []model.Content) Check {
	if result != nil {
		c.Proof = new(evidence.Alone(result.Proof, commands, allowed))
		c.OK = c.OK && result.Run.Failure == nil
	}
	return c
}
