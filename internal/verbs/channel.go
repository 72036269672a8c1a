package verbs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"example.com/gh-wake/internal/channel"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Serve answers the calls of a running turn. It is a [turn.Verbs].
func Serve(live *turn.Live) channel.Handler {
	agent := live.Turn.Pulse.Agent
	caller := Caller{
		Engine: live.Engine, As: agent, Item: live.Turn.Entry.Item, Pulse: live.Turn.Pulse.ID, Turn: live,
		Tick: func() (wake.Tick, error) { return wake.Tick{Self: []model.Name{agent}}, nil },
	}
	return func(ctx context.Context, call channel.Call) (reply channel.Reply) {
		row, ok := list.Find(All(), func(row Description) bool { return row.ToolName() == call.Verb && row.InTurn() })
		if !ok {
			return channel.Refusal(ErrNotInTurn)
		}
		verb, err := row.Decode(call.Args)
		if err != nil {
			return channel.Refusal(err)
		}
		var text, remarks strings.Builder
		var encoded []byte
		keep := func(value any, plain func() error) (err error) {
			encoded, err = json.Marshal(value)
			return errors.Join(err, plain())
		}
		if err := verb.Run(&Call{ctx, view.Screen{Out: &text, Err: &remarks}, keep, caller}); err != nil {
			reply = channel.Refusal(err)
		}
		reply.Value, reply.Text, reply.Remarks = encoded, text.String(), slices.Collect(strings.Lines(remarks.String()))
		return reply
	}
}

// ErrNotInTurn refuses what a confined turn may not do.
var ErrNotInTurn = notInTurn()

func notInTurn() error {
	names := list.Map(list.Only(All(), func(row Description) bool { return row.InTurn() && row.Use != "" }),
		Description.command)
	last := len(names) - 1
	return fault.Denied.Errorf("a confined turn has only these commands of gh wake: %s and %s",
		strings.Join(names[:last], ", "), names[last])
}

// Decode returns the row's verb with the given arguments.
func (d Description) Decode(args json.RawMessage) (Verb, error) {
	verb := reflect.New(reflect.TypeOf(d.Verb))
	decoder := json.NewDecoder(bytes.NewReader(args))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(verb.Interface()); err != nil && len(args) > 0 {
		return nil, fault.Misused.Errorf("the arguments of %s cannot be read (%w); see: gh wake %[1]s --help",
			d.ToolName(), err)
	}
	return verb.Interface().(Verb), nil
}

// Run runs a verb: over the channel of the turn that this process is in where
// that is needed, and else as the caller.
func (c *Call) Run(verb Verb, caller func() (Caller, error)) error {
	client, err := channel.Open()
	if err != nil {
		return err
	} else if client.Confined() || client != nil && rowOf(verb).OfWorkspace {
		return c.Relay(verb)
	} else if c.Caller, err = caller(); err != nil {
		return err
	}
	return verb.Run(c)
}

// Relay runs a verb over the channel of the turn that this process is in.
func (c *Call) Relay(verb Verb) error {
	client, err := channel.Open()
	if client == nil {
		return cmp.Or(err, fault.Misused.Errorf("this is no turn that a bridge has started; leave out --turn"))
	}
	args, err := json.Marshal(verb)
	if err != nil {
		return err
	}
	stop := c.Screen.Busy("Asking GitHub")
	reply := client.Send(c.Ctx, channel.Call{Verb: rowOf(verb).ToolName(), Args: args})
	stop()
	view.Each(c.Screen.Remark, reply.Remarks)
	if reply.Value != nil {
		err = c.Print(reply.Value, func() error { return c.Screen.Text(reply.Text) })
	}
	return errors.Join(err, reply.Err())
}
