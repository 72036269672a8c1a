// Package verbs holds the commands that look at the team's work or steer it. Each is a value whose fields are its
// arguments, and a [Description]. The command line, the MCP tools and a turn's channel are all made from those two.
//
// A field's json and jsonschema tags are for MCP and the channel. Its arg, flag and help tags are for the command
// line, and are explained in package cli.
package verbs

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/list"
)

// Verb is a request with its arguments.
type Verb interface {
	// Run may print a result and still fail: what could be read is worth showing.
	Run(c *Call) error
}

// Preparer is a verb whose command line differs from its JSON, as when it reads standard input.
type Preparer interface {
	// Prepare completes the JSON's fields, in the process of the command line.
	Prepare(screen view.Screen) error
}

// Group is a heading of gh wake --help.
type Group string

// The groups.
const (
	SetUp     Group = "Set up:"
	Look      Group = "Look:"
	RunAgents Group = "Run agents:"
	Steer     Group = "Steer:"
	AsAgent   Group = "As an agent:"
	TryOut    Group = "Try it out:"
)

// Groups lists them in the order of the help.
var Groups = []Group{SetUp, Look, RunAgents, Steer, AsAgent, TryOut}

// Reach says where a verb is offered, besides the command line of somebody with a login.
type Reach int

// The reaches.
const (
	CommandOnly   Reach = iota // nowhere else
	CommandInTurn              // to a confined turn, but not as a tool
	InsideTurn                 // to a confined turn, also as a tool
	Everywhere                 // that, and as a tool outside a turn
	OutsideTurn                // only as a tool outside a turn, since a turn has its item and takes no other
	PersonOnly                 // only as a tool of a server that speaks for no agent
)

// Description is all that the fronts know of a verb.
type Description struct {
	Verb Verb // a zero one

	Group                     Group // without one, no command is made from the row
	Use, Short, Long, Example string

	Reach Reach
	Name  string // of the tool and on the channel, if that is not the command's
	Does  string // the tool's description
	Reads bool   // the tool changes nothing
	// OfWorkspace sends it to the bridge from an unconfined turn too, whose workspace is still the bridge's to publish.
	OfWorkspace bool
}

// All lists the verbs.
func All() []Description {
	return slices.Concat(speakVerbs, workVerbs, sunsetVerbs, claimVerbs, steerVerbs, answerVerbs, planVerbs,
		landVerbs, lookVerbs)
}

// InTurn reports whether a confined turn may use the verb.
func (d Description) InTurn() bool {
	return d.Reach == CommandInTurn || d.Reach == InsideTurn || d.Reach == Everywhere
}

// ToolName returns the verb's name in MCP and on the channel.
func (d Description) ToolName() string { return cmp.Or(d.Name, d.command()) }

func (d Description) command() string { return strings.Split(d.Use, " ")[0] }

func rowOf(verb Verb) Description {
	row, _ := list.Find(All(), func(row Description) bool {
		return reflect.TypeOf(row.Verb) == reflect.Indirect(reflect.ValueOf(verb)).Type()
	})
	return row
}
