package model

import (
	"encoding/json"
	"strings"
	"time"

	"example.com/gh-wake/wake/times"
)

const (
	envelopeType     = "wake-readiness"
	maxEnvelopeBytes = 4096
)

// Envelope is an agent's or a writer's statement that an agent is or is not ready.
type Envelope struct {
	Ready      bool      `json:"ready"`
	Reason     string    `json:"reason,omitempty"`
	ExpiresAt  time.Time `json:"expiresAt,omitzero"`
	UsageLimit bool      `json:"usageLimit,omitempty"`
	Agent      Name      `json:"agent,omitempty"`
}

// ParseEnvelope returns the envelope that is the whole of text, or nil. Text
// that only looks like one is none.
func ParseEnvelope(text string) *Envelope {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if len(text) > maxEnvelopeBytes || !strings.HasPrefix(text, "{") {
		return nil
	}
	var wire struct {
		Type      string `json:"type"`
		Ready     *bool  `json:"ready"`
		Reason    string `json:"reason"`
		ExpiresAt string `json:"expiresAt"`
		Cause     string `json:"cause"`
		Agent     string `json:"agent"`
	}
	if json.Unmarshal([]byte(text), &wire) != nil || wire.Type != envelopeType || wire.Ready == nil {
		return nil
	}
	envelope := Envelope{Ready: *wire.Ready, Reason: wire.Reason, UsageLimit: Cause(wire.Cause) == CauseUsageLimit}
	// A block with an unreadable time still blocks, for the default span.
	if at, err := time.Parse(time.RFC3339, wire.ExpiresAt); err == nil {
		envelope.ExpiresAt = times.Storable(at)
	}
	if wire.Agent != "" {
		name, err := ParseName(wire.Agent)
		if err != nil {
			return nil
		}
		envelope.Agent = name
	}
	return &envelope
}
