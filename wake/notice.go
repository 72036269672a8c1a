package wake

import (
	"slices"
	"strings"
	"time"
)

// Notice says once, in a comment on an item, that something waits for a person.
type Notice struct {
	Kind  WaitKind  `json:"kind"`
	Item  Ref       `json:"item"`
	Agent Name      `json:"agent,omitempty"`
	Why   string    `json:"why"`
	At    time.Time `json:"at"`
	// Unmarked means that a build without keys may have posted it already.
	Unmarked bool `json:"unmarked,omitempty"`
}

// Cure returns the command with which a person moves it on.
func (n Notice) Cure() string {
	switch n.Kind {
	case WaitSetup:
		return "gh wake resume " + string(n.Agent)
	case WaitCISecrets:
		return CISecretsCure
	case WaitApproval:
		return "gh wake chain approve " + n.Item.String()
	case WaitPull:
		return reviewCommand(n.Item)
	case WaitProtected:
		return "gh wake allow " + n.Item.String()
	case WaitQuestion:
		return issueCommand("comment", n.Item)
	case WaitAnswer:
		return issueCommand("close", n.Item)
	}
	return "gh wake retry " + n.Item.String()
}

// NoticeOf returns the notice that an event of the type [EventAnnounced] records.
func NoticeOf(event Event) Notice {
	return Notice{Kind: WaitKind(event.Outcome), Item: event.Item, Agent: event.Agent, Why: event.Detail, At: event.At}
}

// announce is called only where a wait begins, and its commit is what makes it happen once.
func (d *decision) announce(notice Notice) {
	d.log(Event{Type: EventAnnounced, Agent: notice.Agent, Item: notice.Item, Outcome: string(notice.Kind), Detail: notice.Why})
	notice.At = d.Now
	d.enqueue(notice.Item, "", notice)
}

// announcePulls announces the delivered pull requests that nobody has been asked to review.
func (d *decision) announcePulls() {
	news := func(ref Ref) bool {
		work := d.state.Work[Lock{Item: ref}]
		if work.Issue.IsZero() || work.Announced {
			return false
		}
		pull, open := d.openPull(ref)
		all, _ := d.allPulls()
		// One that gh-wake has just opened has had no time to start its checks.
		early := work.Opened && pull.Checks == ChecksNone && !d.green(pull, all)
		return open && len(pull.Requests) == 0 && pull.Checks != ChecksPending && !early
	}
	if !slices.ContainsFunc(d.locks(), func(lock Lock) bool { return news(lock.Item) }) {
		return
	}
	waits, _ := d.pullWaits()
	for _, wait := range waits {
		// A failed read may hide that an agent still has to fix or review it.
		if strings.HasPrefix(wait.Why, noReviewer) && news(wait.Item) && len(d.plan.Problems) == 0 {
			work := d.work(Lock{Item: wait.Item})
			work.Announced = true
			d.putWork(work)
			d.announce(Notice{Kind: WaitPull, Item: wait.Item, Agent: wait.Agent, Why: noReviewer})
		}
	}
}

func (Notice) kind() messageKind     { return "notice" }
func (Notice) describe(Write) string { return "the comment that says what waits for a person" }

func (n Notice) replace(earlier Message) (Message, bool) {
	old, _ := earlier.(Notice)
	return n, old.Kind == n.Kind && old.Agent == n.Agent && (n.Kind != WaitApproval || old.Why == n.Why)
}

func (n Notice) wanted(d *decision, _ Write) (still, known bool) {
	if n.Kind == WaitPull {
		if _, known := d.pulls(n.Item.Repo); !known {
			return false, false
		}
	}
	if !n.Unmarked {
		return d.stillWaits(n), true
	}
	activity, known := d.activity(n.Item.Repo)
	posted := slices.ContainsFunc(activity.Remarks, func(r Remark) bool {
		return r.Ours && r.Key == "" && r.Item == n.Item && !r.At.Before(n.At.Add(-clockSlack))
	})
	return !posted && d.stillWaits(n), known
}

func (d *decision) stillWaits(notice Notice) bool {
	if notice.Kind == WaitPull {
		pull, open := d.openPull(notice.Item)
		return open && len(pull.Requests) == 0
	}
	return slices.ContainsFunc(d.waits(), func(w Wait) bool {
		return w.Kind == notice.Kind && (w.Item == notice.Item || w.Agent != "" && w.Agent == notice.Agent)
	})
}
