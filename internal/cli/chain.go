package cli

import (
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/chain"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

var chainCommand = command{
	Group: verbs.Steer,
	Use:   "chain",
	Short: "Run big work as waves of parallel tasks",
	Long: `A chain is an issue, its sub-issues are waves, and theirs are tasks. A wave's end opens the next.
Name a chain, a wave or task of it, or one of its issues.`,
	Example: `  gh wake chain start search --dry-run
  gh wake chain start 41
  gh wake chain status search
  gh wake chain retry search schema`,
	Below: []command{
		{Run: chainList{}, Use: "list", Short: "List the chains that are defined or have been started"},
		{
			Run:   chainValidate{},
			Use:   "validate [NAME|FILE]",
			Short: "Check definitions: those of this checkout, or else of the default branch",
		},
		{
			Run:   chainSuggest{},
			Use:   "suggest ISSUE",
			Short: "Draft a chain's YAML from an issue's phases, steps or task list",
		},
		{
			Run:   chainStart{},
			Use:   "start NAME|FILE|ISSUE",
			Short: "Make a chain's issues, and open its first wave",
			Long: `NAME is a file of .github/wake/chains on the default branch. An ISSUE brings its sub-issues or, with none,
the structure that gh wake chain suggest shows. Running this again makes nothing twice.`,
		},
		{Run: chainStatus{}, Use: "status [CHAIN]", Short: "Show the waves and tasks, and what each waits for"},
		chainSteering(chain.ChainEvaluate, "[CHAIN]", "Look at every gate and task now, without waking anybody"),
		chainSteering(chain.ChainDispatch, "[CHAIN] [WAVE|TASK]", "Force a gate open"),
		chainSteering(chain.ChainApprove, "[CHAIN] [WAVE|TASK]", "Give the approval that a gate asks for"),
		chainSteering(chain.ChainRetry, "[CHAIN] [WAVE|TASK]", "Set failed tasks going again"),
		chainSteering(chain.ChainReap, "[CHAIN] [TASK]", "End the attempts that are stale, or that of one task now"),
		chainSteering(chain.ChainPause, "[CHAIN]", "Start no more turns on its tasks"),
		chainSteering(chain.ChainResume, "[CHAIN]", "Go on after a pause"),
		chainSteering(chain.ChainAbort, "CHAIN", "End it and its running turns for good"),
	},
}

func chainSteering(verb chain.ChainVerb, names, does string) command {
	return command{
		Run: chainSteer{verb: verb}, Use: string(verb) + " " + names, Short: does,
		Adjust: func(_ *app, cmd *cobra.Command) { cmd.Args = arguments(strings.Fields(names)...) },
	}
}

type chainSteer struct {
	verb  chain.ChainVerb
	Words []string `arg:"[CHAIN]"`
}

func (opts chainSteer) run(a *app) error {
	as, err := a.declared()
	if err != nil {
		return err
	}
	result, err := a.Do(wake.SteerChain{Verb: opts.verb, Words: opts.Words, As: as})
	if err != nil {
		return err
	}
	chains := chainsOf(result).Chains
	return result.Failure(a.Print(view.ChainsJSON(chains), func() error {
		view.Each(a.Screen.Line, result.Notes)
		if opts.verb != chain.ChainEvaluate {
			return nil
		}
		return a.Screen.ChainTrees(chains)
	}))
}

func chainsOf(result engine.Result) wake.ChainsReport {
	return wake.ReportOf[wake.ChainsReport](result.Plan)
}

type chainStatus struct {
	Words []string `arg:"[CHAIN]"`
}

func (opts chainStatus) run(a *app) error {
	result, err := a.Preview(wake.Chains{Words: opts.Words})
	if err != nil {
		return err
	}
	chains := chainsOf(result).Chains
	a.ifNone(len(chains), "No chain has been started; run gh wake chain list.")
	return a.Print(view.ChainsJSON(chains), func() error { return a.Screen.ChainTrees(chains) })
}

type chainList struct{}

func (chainList) run(a *app) error {
	result, err := a.Preview(wake.Chains{Defined: true})
	if err != nil {
		return err
	}
	report := chainsOf(result)
	listed := view.ChainList(report.Chains, report.Definitions)
	a.ifNone(len(listed), "There are no chains; for an example, run gh wake init --chain sprint.")
	return result.Failure(a.Print(listed, func() error { return a.Screen.ChainList(listed) }))
}

type chainSuggest struct {
	Issue model.Ref `arg:"ISSUE"`
}

type suggestion struct {
	Item model.Ref `json:"item"`
	Why  string    `json:"why"`
	YAML string    `json:"yaml"`
}

func (opts chainSuggest) run(a *app) error {
	result, err := a.Preview(wake.SuggestChain{Issue: opts.Issue})
	if err != nil {
		return err
	}
	report := chainsOf(result)
	draft := suggestion{report.Chains[0].Item, report.Draft, handoff.Definition(report.Chains[0])}
	return a.Print(draft, func() error {
		defer a.Screen.Remark("%s. Nothing was made; to start it like this, run: gh wake chain start %s",
			draft.Why, draft.Item)
		return a.Screen.Text(draft.YAML)
	})
}
