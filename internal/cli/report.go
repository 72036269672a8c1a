package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/view/report"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
	"example.com/gh-wake/wake/times"
	"github.com/spf13/cobra"
)

type reportOptions struct {
	since string
	html  bool
}

func (a *app) reportCommand() *cobra.Command {
	var opts reportOptions
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Sum up the night, as Markdown or as a web page",
		Long: `Shows what waits for a person, then each agent's timeline, the pull requests, the time from
work to wake, and the wasted turns. It changes nothing.`,
		Example: `  gh wake report
  gh wake report --since 3d --html > report.html
  gh wake report --jq '.pullRequests[].item'`,
		RunE: runWith(a.report, &opts),
	}
	cmd.Flags().StringVar(&opts.since, "since", "12h", "how far to look back, as a `duration` such as 90m, 12h or 3d")
	cmd.Flags().BoolVar(&opts.html, "html", false, "print one self-contained HTML page")
	return a.withFormats(cmd)
}

func (a *app) report(ctx context.Context, opts reportOptions) error {
	span, err := times.ParseDuration(opts.since)
	if err != nil {
		return fmt.Errorf("--since: %w", err)
	}
	if opts.html && a.format.wanted() {
		return fault.Misused.Errorf("pass either --html or one of --json, --jq and --template, not both")
	}
	night, problems, err := a.readReport(ctx, span)
	if err != nil {
		return err
	}
	render := night.Markdown
	if opts.html {
		render = night.HTML
	}
	return errors.Join(append(problems, a.print(night.JSON(), func() error { return render(a.screen.Out) }))...)
}

func (a *app) readReport(ctx context.Context, span time.Duration) (_ report.Report, problems []error, _ error) {
	e, err := a.engine()
	if err != nil {
		return report.Report{}, nil, err
	}
	result, err := a.preview(ctx, wake.Overview{})
	if err != nil {
		return report.Report{}, nil, err
	}
	events, err := e.Log(ctx, 0)
	if err != nil {
		return report.Report{}, nil, err
	}
	now, status := e.Now(), wake.ReportOf[*explain.OverviewReport](result.Plan).Status
	log := night.Log{Events: events, Limits: result.Config.Limits, From: now.Add(-span), To: now}
	for _, agent := range status.Agents {
		log.Roster = append(log.Roster, agent.Agent)
	}
	return report.Report{
		Repo: e.Site.Repo, Night: log.Night(), Waiting: status.Waiting, Chains: status.Chains,
		Problems: problemTexts(result.Problems),
		ItemURL:  itemURL(e.Site), Zone: time.Local,
	}, result.Problems, nil
}

// itemURL relies on GitHub, which leads from an issue's address to the pull request of that number.
func itemURL(site ghsource.Site) func(model.Ref) string {
	return func(item model.Ref) string {
		return fmt.Sprintf("%s/%s/issues/%d", site.Server, item.Repo, item.Number)
	}
}

func problemTexts(problems []error) (texts []string) {
	for _, problem := range problems {
		texts = append(texts, problem.Error())
	}
	return texts
}
