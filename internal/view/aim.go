package view

import (
	"strings"

	"example.com/gh-wake/wake/model"
)

// Aim makes the commands in a text of gh-wake's own name the screen's repository. Without that, one that is
// copied would act on the same number in whichever checkout it is run.
func (s Screen) Aim(advice string) string {
	if s.Repo == "" {
		return advice
	}
	return strings.ReplaceAll(advice, "gh wake ", "gh wake -R "+s.Repo+" ")
}

// AimCures does so for what waits for a person.
func (s Screen) AimCures(waits []model.Wait) {
	for i := range waits {
		waits[i].Cure = s.Aim(waits[i].Cure)
	}
}
