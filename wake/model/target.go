package model

import (
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
)

// TargetSource names a group of agents.
type TargetSource string

// The target sources.
const (
	TargetSelf         TargetSource = "self"
	TargetTeam         TargetSource = "team"
	TargetSubscribers  TargetSource = "subscribers"
	TargetParticipants TargetSource = "participants"
	TargetDisabled     TargetSource = "disabled"
)

// Targets are the agents that a tick may wake: a list, or else a source.
type Targets struct {
	Names  []Name
	Source TargetSource
}

// ParseTargetSource reads the name of a source, whatever its case.
func ParseTargetSource(text string) (TargetSource, error) {
	source := TargetSource(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains([]TargetSource{
		TargetSelf, TargetTeam, TargetSubscribers, TargetParticipants, TargetDisabled,
	}, source) {
		return "", fault.Misused.Errorf("unknown target source %q; "+
			"use self, team, subscribers, participants, disabled, or a list of names such as [ada, bo]", text)
	}
	return source, nil
}
