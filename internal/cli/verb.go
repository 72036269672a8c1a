package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"example.com/gh-wake/internal/cli/setup"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

// verb runs a verb and prints its answer.
func (a *app) verb(ctx context.Context, verb verbs.Verb) error {
	answer, err := a.answer(ctx, verb)
	return errors.Join(a.show(answer), err)
}

// runVerb runs a verb as its flags have set it. The command's argument, if it takes one, goes to subject.
func runVerb[V verbs.Verb](a *app, verb *V, subject ...*string) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		for i, arg := range args {
			*subject[i] = arg
		}
		return a.verb(cmd.Context(), *verb)
	}
}

// answer runs a verb, and prints only its remarks.
func (a *app) answer(ctx context.Context, verb verbs.Verb) (verbs.Answer, error) {
	stop := a.busy("Asking GitHub")
	answer, err := verbs.Run(ctx, verb, a.caller)
	stop()
	for _, remark := range answer.Remarks {
		a.screen.Remark("%s", remark)
	}
	return answer, err
}

func (a *app) show(answer verbs.Answer) error {
	if answer.Value == nil {
		return nil
	}
	return a.print(answer.Value, func() error { return answer.Show(a.screen) })
}

func (a *app) caller() (verbs.Caller, error) {
	e, err := a.engine()
	if err != nil {
		return verbs.Caller{}, err
	}
	as, err := a.declared()
	item, _ := model.ParseRef(os.Getenv("WAKE_ITEM"), "") // outside a turn there is none
	pulse := model.PulseID(os.Getenv("WAKE_PULSE_ID"))
	return verbs.Caller{Engine: e, As: as, Tick: a.ownTick, Checkout: setup.CheckoutOf, Item: item, Pulse: pulse}, err
}

// turnCommands are those that work in a confined turn.
var turnCommands = []string{
	"read", "say", "ask", "review", "file", "verify", "submit", "sunset", "unclaim", "hold", "checkin",
	"queue", "why", "who", "status", "brief", "handoff", "mcp", "version", "help",
	"demo", "sandbox", // these need no login
}

// checkTurn gives a confined agent the reason for a refusal. It guards nothing: the bridge does that.
func (a *app) checkTurn(cmd *cobra.Command) error {
	if !a.confined {
		return nil
	}
	for cmd.Parent() != cmd.Root() && cmd.HasParent() {
		cmd = cmd.Parent()
	}
	as, _ := a.declared() // a bad name is not the turn's either
	home := strings.ToLower(os.Getenv("WAKE_REPO"))
	switch {
	case !slices.Contains(turnCommands, cmd.Name()):
		return verbs.ErrNotInTurn
	case string(as) != os.Getenv("WAKE_AGENT"):
		return fault.Denied.Errorf("a confined turn speaks only as its own agent; leave out --as")
	case !strings.HasSuffix("/"+home, "/"+strings.ToLower(cmp.Or(a.repo, home))):
		return fault.Denied.Errorf("a confined turn works only on %s; leave out --repo", home)
	}
	return nil
}

// aboutFlag adds --item to the verbs that act on the speaker's own item.
func (a *app) aboutFlag(cmd *cobra.Command, about *verbs.About) *cobra.Command {
	cmd.Flags().StringVar((*string)(&about.Item), "item", "",
		"the `item` (default that of the turn, or the agent's only claim)")
	return a.withFormats(cmd)
}

// bodyFlags adds --body, and --body-file for a text that a shell would mangle.
func bodyFlags(cmd *cobra.Command, body *string, usage string) {
	cmd.Flags().StringVarP(body, "body", "b", "", usage)
	cmd.Flags().FuncP("body-file", "F", "read the body from a `file`, or with - from standard input",
		func(path string) (err error) {
			*body, err = readBody(path)
			return err
		})
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
}

func first(args []string) string { return append(args, "")[0] }
