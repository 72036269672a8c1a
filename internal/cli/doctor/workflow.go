package doctor

import (
	"context"
	"path"
	"regexp"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/times"
)

var (
	anyCron    = regexp.MustCompile(`(?m)^[^#\n]*\bcron:`)
	hourlyCron = regexp.MustCompile(`(?m)^[^#\n]*\bcron:\s*["']?\S+ \* \* \* \*`)
)

// workflow only warns, since a bridge works without it.
func (x *exam) workflow(ctx context.Context) {
	name := path.Base(config.WorkflowPath)
	text, err := x.source.File(ctx, config.WorkflowPath)
	x.tick = text
	if err != nil {
		x.noteError(Warning, err)
		return
	} else if text == nil {
		x.pass("there is no %s, so only a running bridge looks for work, "+
			"and GitHub does not notify you of a question that is posted under your own login", config.WorkflowPath)
		return
	}
	schedule, err := x.source.Schedule(ctx, name)
	switch run, byHand := schedule.LastRun, "gh workflow run "+name; {
	case err != nil:
		x.noteError(Warning, err)
	case schedule.State == "":
		x.warn("allow Actions in the repository's settings",
			"GitHub knows no workflow %s, though the file is there", name)
	case schedule.State != "active":
		x.warn("gh workflow enable "+name, "%s is switched off (%s)", name, schedule.State)
	case !anyCron.Match(text):
		x.pass("%s has no schedule", name)
	case run == nil:
		x.warn("wait for its first hour, or try it now: "+byHand, "%s has never run on its schedule", name)
	case x.engine.Now().Sub(run.At) > lateAfter(text):
		x.warn("GitHub delays and drops scheduled runs; keep gh wake bridge running, or: "+byHand,
			"%s is late: its last scheduled run was %s", name, x.ago(run.At))
	case run.Conclusion == "failure" || run.Conclusion == "timed_out" || run.Conclusion == "startup_failure":
		x.warn("read "+run.URL+"; with a Project, the usual cure is: gh secret set WAKE_PROJECT_TOKEN",
			"the last scheduled run of %s failed %s", name, x.ago(run.At))
	default:
		x.pass("%s last ran on its schedule %s", name, x.ago(run.At))
	}
}

// lateAfter lets an hourly cron miss two runs, and any other pause for a week.
func lateAfter(workflow []byte) time.Duration {
	if hourlyCron.Match(workflow) {
		return 3 * time.Hour
	}
	return 8 * 24 * time.Hour
}

func (x *exam) ago(at time.Time) string { return times.Short(max(0, x.engine.Now().Sub(at))) + " ago" }
