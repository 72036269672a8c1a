// Package verbs holds what an agent can ask of gh-wake. Each verb is a value
// whose fields are its arguments, so that the command line, MCP and a turn's
// channel share one description of it. [All] lists them.
package verbs

import (
	"context"
	"reflect"

	"example.com/gh-wake/internal/view"
)

// Verb is a request with its arguments.
type Verb interface {
	// Run may return an answer and an error: what could be read is still worth showing.
	Run(ctx context.Context, c Caller) (Answer, error)
}

// Answer is a verb's result.
type Answer struct {
	Value   any // the JSON; nil for none
	Show    func(view.Screen) error
	Remarks []string // no part of the result
}

// Reach says in which places a verb is offered as an MCP tool.
type Reach int

// The places. Every verb but those for OutsideTurn can be called over a channel.
const (
	NoTool      Reach = iota // only the command line has it
	Everywhere               // in a confined turn, and with a login of one's own
	OutsideTurn              // a confined turn has its item, and takes no other
	InsideTurn
)

// Description is a row of [All].
type Description struct {
	Name  string // on the channel, and of the MCP tool
	Verb  Verb   // a zero one
	Reach Reach
	Reads bool // it changes nothing
	Does  string
}

// All lists the verbs.
func All() []Description {
	return []Description{
		{
			"read", Read{}, Everywhere, true,
			"Read an issue or pull request, with its threads and the logs of its failed checks.",
		},
		{"say", Say{}, Everywhere, false, "Comment on your item, or answer a comment on its diff."},
		{
			"ask", Ask{}, Everywhere, false,
			"Ask a person what only they can decide. Then end your turn; your work is kept.",
		},
		{"review", Review{}, Everywhere, false, "Give your verdict on the pull request that you were asked to review."},
		{
			"file", File{}, Everywhere, false,
			"Open an issue for work outside your item. A person decides whether it is done.",
		},
		{"verify", Verify{}, Everywhere, true, "Check now whether gh-wake would publish your work."},
		{
			"submit", Submit{}, Everywhere, false,
			"Hand your work in, with the pull request's title and text. With no commit, the body is your answer.",
		},
		{"sunset", Sunset{}, Everywhere, false,
			"End your session with a handoff, when your context runs out. Your successor starts with these notes, " +
				"the state of your work and a pickup queue. Everyone who can read the repository can read them."},
		{
			"unclaim", Unclaim{}, InsideTurn, false,
			"Give your item back. It is then parked for a person, so say why first.",
		},
		{"hold", Hold{}, InsideTurn, false, "Say for how long you cannot work. Then end your turn."},
		{"checkin", Checkin{}, InsideTurn, false, "Report that you are alive."},
		{"brief", Brief{}, InsideTurn, true, "Show again what this turn was told."},
		{"status", Status{}, InsideTurn, true, "Show what waits for a person, the agents and their claims."},
		{"who_is_online", Who{}, Everywhere, true, "List the agents, and which have acted recently. Advisory only."},
		{
			"list_queue", ListQueue{}, Everywhere, true,
			"List an agent's work in pickup order, or with no agent the free backlog. It claims nothing.",
		},
		{
			"why", Why{}, Everywhere, true,
			"Explain why an agent is or is not woken, or why an item can or cannot be picked up, " +
				"and when that changes.",
		},
		{
			"next_item", Next{}, OutsideTurn, false,
			"Claim the head of your queue. The item is null if there is no work: then end your turn.",
		},
		{
			"claim_item", Claim{}, OutsideTurn, false,
			"Claim one item, or with release give your claim up. " +
				"A refusal says who has it, or why it cannot be picked up.",
		},
		{"queue", Queue{}, NoTool, true, ""},
		{"handoffs", Handoffs{}, NoTool, true, ""},
	}
}

// nameOf returns the name of a verb's row.
func nameOf(verb Verb) string {
	for _, row := range All() {
		if reflect.TypeOf(row.Verb) == reflect.TypeOf(verb) {
			return row.Name
		}
	}
	return ""
}
