package cli

import (
	"fmt"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view/report"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
)

var reportCommand = command{
	Group: verbs.Look, Run: reportOptions{},
	Use:   "report",
	Short: "Sum up the night, as Markdown or as a web page",
	Long: `Shows what waits for a person, the train with what stands on what, and what the agents of this machine have
reported. Then come each agent's timeline, the pull requests, the time from work to wake, and the wasted turns.
It covers the time since you last looked on this machine, and at first a week. Looking again within an hour keeps
that start. --since and JSON do not count as a look, and JSON covers 12 hours at least. It changes nothing on GitHub.`,
	Example: `  gh wake report
  gh wake report --since 3d --html > report.html
  gh wake report --jq '.pullRequests[].item'`,
}

type reportOptions struct {
	Since string `flag:"since" help:"how far to look back, as a {duration} such as 90m, 12h or 3d (default to your last look)"`
	HTML  bool   `flag:"html" help:"print one self-contained HTML page"`
}

func (opts reportOptions) run(a *app) error {
	span, err := a.reportSpan(opts.Since)
	if err != nil {
		return err
	}
	if opts.HTML && a.format.wanted() {
		return fault.Misused.Errorf("pass either --html or one of --json, --jq and --template, not both")
	}
	result, err := a.Preview(wake.Overview{})
	if err != nil {
		return err
	}
	events, err := a.Engine.Log(a.Ctx, 0)
	if err != nil {
		return err
	}
	now, status := a.Engine.Now(), wake.ReportOf[*explain.OverviewReport](result.Plan).Status
	log := night.Log{Events: events, Limits: result.Config.Limits, From: span.from(now), To: now, Open: status.Pulls}
	log.Landed = result.State.Landing.Landed
	for _, agent := range status.Agents {
		log.Roster = append(log.Roster, agent.Agent)
	}
	summary := report.Report{
		Screen: a.Screen,
		Repo:   a.Engine.Site.Repo, Night: log.Night(), Waiting: status.Waiting, Chains: status.Chains,
		Problems: list.Map(result.Problems, error.Error), ItemURL: itemURL(a.Engine.Site), Zone: time.Local,
	}
	if status.Train != nil {
		summary.Train = *status.Train
	}
	summary.AddReports(events, report.Journal{Turns: turnsHere(a), Config: result.Config, Private: result.Home.Private})
	render := summary.Markdown
	if opts.HTML {
		render = summary.HTML
	}
	if err := a.Print(summary.JSON(), func() error { return render(a.Screen.Out) }); err != nil {
		return result.Failure(err)
	}
	if err := span.remember(now); err != nil {
		a.Screen.Warn("this look could not be remembered, so the next report repeats it: %v", err)
	}
	return result.Failure()
}

// turnsHere returns the turns of this machine's journal, each with its agent's report.
func turnsHere(a *app) map[model.PulseID]report.Said {
	turns := map[model.PulseID]report.Said{}
	for _, record := range turnRecords(a.Engine, a.warn) {
		said := report.Said{Agent: record.Agent, Item: record.Entry.Item}
		if record.Receipt != nil {
			said.At, said.Text = record.Receipt.EndedAt, record.Receipt.Report
		}
		turns[record.Pulse] = said
	}
	return turns
}

// itemURL relies on GitHub, which leads from an issue's address to the pull request of that number.
func itemURL(site ghsource.Site) func(model.Ref) string {
	return func(item model.Ref) string {
		return fmt.Sprintf("%s/%s/issues/%d", site.Server, item.Repo, item.Number)
	}
}
