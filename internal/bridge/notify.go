package bridge

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
	"example.com/gh-wake/wake/times"
)

// notifier runs the machine's notify command once for each announcement,
// whichever machine or workflow made it.
type notifier struct {
	path string // of the file that keeps seen; empty for a worker, which notifies nobody
	seen int64  // the number of the last event that was looked at

	running sync.WaitGroup
}

func (n *notifier) open(last engine.Result) {
	stored, _ := os.ReadFile(n.path) // without the file, only events from here on are news
	var err error
	if n.seen, err = strconv.ParseInt(string(stored), 10, 64); err != nil {
		n.seen = last.State.Team.Seq
	}
}

// tell runs the command, in the background, for the announcements that are new in a result.
func (n *notifier) tell(command []string, result engine.Result, warn func(string)) {
	latest := result.State.Team.Seq
	if n.path == "" || n.seen == latest {
		return
	}
	news := list.Only(result.Recent, func(event model.Event) bool {
		// A branch that was made anew counts from one again.
		return event.Type == model.EventAnnounced && (event.Seq > n.seen || latest < n.seen)
	})
	n.seen = latest
	if len(command) == 0 {
		_ = os.Remove(n.path) // a command that is set later starts from then
		return
	}
	_ = atomicfile.Write(n.path, strconv.AppendInt(nil, n.seen, 10)) // at worst, a restart repeats one
	n.running.Go(func() {
		for _, event := range news {
			notify(command, event, warn)
		}
	})
}

// notification is the line for a person at this machine.
func notification(event model.Event, clock times.Clock) string {
	notice := model.NoticeOf(event)
	subject := cmp.Or(notice.Item.String(), "the backlog")
	if notice.Kind == model.WaitSetup || notice.Kind == model.WaitHold {
		subject = string(notice.Agent)
	} else if event.Title != "" {
		subject += " (" + event.Title + ")"
	}
	why := model.Wait{Kind: notice.Kind, Why: notice.Why}.Reason(clock)
	return prose.OneLine(fmt.Sprintf("gh-wake: %s waits for a person: %s. Next: %s", subject, why, notice.Cure()))
}

func notify(command []string, event model.Event, warn func(string)) {
	notice, text := model.NoticeOf(event), notification(event, times.In(time.Local, time.Now()))
	env := append(os.Environ(),
		"WAKE_WAIT="+string(notice.Kind), "WAKE_ITEM="+notice.Item.String(), "WAKE_WAITING_AGENT="+string(notice.Agent))
	if _, err := harness.RunShort(context.Background(), list.With(command, text), env); err != nil {
		warn(fmt.Sprintf("the notify command failed (%v); it was to say: %s", err, text))
	}
}
