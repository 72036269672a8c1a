package cli

import (
	"example.com/gh-wake/internal/mcp"
	"example.com/gh-wake/internal/verbs"
	"github.com/spf13/cobra"
)

var mcpCommand = command{
	Group: verbs.AsAgent, Run: mcpOptions{}, NoRepo: true, NoJSON: true, InTurn: true,
	Use:   "mcp",
	Short: "Serve an agent's verbs and its queue over MCP",
	Long: `Speaks MCP on standard input and output. Its tools are the verbs read, say, ask, review, file, verify, submit and
sunset, and who_is_online, list_queue, why, next_item and claim_item. A turn that the bridge starts is given
this server, with unclaim, hold, checkin, brief and status in place of the last two.
A server that speaks for no agent also has status and answer.`,
	Example: `  gh wake mcp --as ada
  claude mcp add wake -- gh wake mcp --as ada`,
	Adjust: func(_ *app, cmd *cobra.Command) { cmd.Flag("turn").Hidden = true },
}

type mcpOptions struct {
	// Some harnesses keep GitHub's token from their servers, so even an unconfined turn's tools ask its bridge.
	InTurn bool `flag:"turn" help:"act through the bridge, on the item of the running turn"`
}

func (opts mcpOptions) run(a *app) error {
	as, err := a.declared() // each call reports a bad name
	return mcp.Serve(a.Ctx, opts.InTurn || a.confined, as == "" && err == nil, func() (verbs.Caller, error) {
		caller, err := a.caller()
		if err == nil {
			caller.Engine.Refresh() // a call is a command, which sees GitHub as it is now
		}
		return caller, err
	})
}
