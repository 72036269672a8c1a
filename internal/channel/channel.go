// Package channel carries the verbs of one turn from its agent to the bridge.
// The bridge calls [Listen], and gh wake in the turn calls [Open]. The channel
// is HTTP on loopback, as a weaker confinement has to forbid unix sockets.
package channel

import (
	"encoding/json"

	"example.com/gh-wake/wake/fault"
)

// Variable names the file that tells a turn's processes where its channel is.
const Variable = "WAKE_CHANNEL"

// Call is one use of a verb.
type Call struct {
	Verb string          `json:"verb"`
	Args json.RawMessage `json:"args"`
}

// Reply is a verb's result, in both of the forms that a command can print.
type Reply struct {
	Value   json.RawMessage `json:"value,omitempty"`
	Text    string          `json:"text,omitempty"`
	Remarks []string        `json:"remarks,omitempty"`
	Error   string          `json:"error,omitempty"`
	Fault   fault.Kind      `json:"fault,omitempty"`
}

// Refusal returns the reply of a call that failed.
func Refusal(err error) Reply { return Reply{Error: err.Error(), Fault: fault.Of(err)} }

// Err returns the reply's error, or nil.
func (r Reply) Err() error {
	if r.Error == "" {
		return nil
	}
	return r.Fault.Errorf("%s", r.Error)
}

// ticket is what the file holds. The secret is kept out of variables and
// arguments, which other processes may be able to read.
type ticket struct {
	Address  string `json:"address"`
	Secret   string `json:"secret"`
	Confined bool   `json:"confined"`
}
