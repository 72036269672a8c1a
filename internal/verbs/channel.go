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
	"example.com/gh-wake/wake/model"
)

// Serve answers the calls of a running turn. It is a [turn.Verbs].
func Serve(live *turn.Live) channel.Handler {
	agent := live.Turn.Pulse.Agent
	caller := Caller{
		Engine: live.Engine, As: agent, Item: live.Turn.Entry.Item, Pulse: live.Turn.Pulse.ID, Turn: live,
		Tick: func() (wake.Tick, error) { return wake.Tick{Self: []model.Name{agent}}, nil },
	}
	return func(ctx context.Context, call channel.Call) channel.Reply {
		i := slices.IndexFunc(All(), func(row Description) bool {
			return row.Name == call.Verb && row.Reach != OutsideTurn
		})
		if i < 0 {
			return channel.Refusal(ErrNotInTurn)
		}
		verb, err := All()[i].Decode(call.Args)
		if err != nil {
			return channel.Refusal(err)
		}
		return reply(verb.Run(ctx, caller))
	}
}

// ErrNotInTurn refuses what a confined turn may not do.
var ErrNotInTurn = fault.Denied.Errorf("a confined turn has only these commands of gh wake: " +
	"read, say, ask, review, file, verify, submit, sunset, unclaim, hold, checkin, queue, why, who, status, " +
	"brief and handoff")

// Decode returns the row's verb with the given arguments.
func (d Description) Decode(args json.RawMessage) (Verb, error) {
	verb := reflect.New(reflect.TypeOf(d.Verb))
	decoder := json.NewDecoder(bytes.NewReader(args))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(verb.Interface()); err != nil && len(args) > 0 {
		return nil, fault.Misused.Errorf("the arguments of %s cannot be read (%w); see: gh wake %[1]s --help",
			d.Name, err)
	}
	return verb.Elem().Interface().(Verb), nil
}

func reply(answer Answer, err error) (r channel.Reply) {
	var text, remarks strings.Builder
	var value []byte
	if answer.Value != nil {
		var encodeErr error
		value, encodeErr = json.Marshal(answer.Value)
		err = errors.Join(err, encodeErr, answer.Show(view.Screen{Out: &text, Err: &remarks}))
	}
	if err != nil {
		r = channel.Refusal(err)
	}
	r.Value, r.Text, r.Remarks = value, text.String(), slices.AppendSeq(answer.Remarks, strings.Lines(remarks.String()))
	return r
}

// Run runs a verb: over the channel of the turn that this process is in where
// that is needed, and else as the caller.
func Run(ctx context.Context, verb Verb, caller func() (Caller, error)) (Answer, error) {
	client, err := channel.Open()
	if err != nil {
		return Answer{}, err
	}
	// An unconfined turn has a login of its own, but its workspace is still the bridge's to publish.
	if _, ofWorkspace := verb.(workVerb); client.Confined() || client != nil && ofWorkspace {
		return relay(ctx, client, verb)
	}
	c, err := caller()
	if err != nil {
		return Answer{}, err
	}
	return verb.Run(ctx, c)
}

// Relay runs a verb over the channel of the turn that this process is in.
func Relay(ctx context.Context, verb Verb) (Answer, error) {
	client, err := channel.Open()
	if client == nil {
		return Answer{}, cmp.Or(err,
			fault.Misused.Errorf("this is no turn that a bridge has started; leave out --turn"))
	}
	return relay(ctx, client, verb)
}

func relay(ctx context.Context, client *channel.Client, verb Verb) (Answer, error) {
	args, err := json.Marshal(verb)
	if err != nil {
		return Answer{}, err
	}
	r := client.Send(ctx, channel.Call{Verb: nameOf(verb), Args: args})
	answer := Answer{Remarks: r.Remarks, Show: func(s view.Screen) error { return s.Text(r.Text) }}
	if r.Value != nil {
		answer.Value = r.Value
	}
	return answer, r.Err()
}
