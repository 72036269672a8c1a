package ledger

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/work"
	"example.com/gh-wake/wake/world"
)

// Hand makes an agent the owner of a pull request, on a writer's word. It starts with fresh counts.
func Hand(l *Ledger, pull model.Pull, to model.Name, by model.Login) {
	byWhom := "by " + string(model.Person(by))
	for _, lock := range world.RelatedLocks(l.World, pull.Ref) {
		if parked := l.Work(lock).Parked; parked != nil && lock.Duty == model.DutyWork &&
			(lock.Item == pull.Ref || parked.Awaits == "" || parked.Awaits == model.WaitTakenOver) {
			Unpark(l, lock, "handed over "+byWhom)
		}
	}
	record := l.Record(pull.Ref)
	if issue, linked := world.IssueWork(l.World, pull); linked {
		record.Issue = issue.Item
	}
	if record.Owner != to && !record.Leftovers.IsSaved() {
		record.Leftovers = nil // they are on another's machine
	}
	record.Owner, record.Handed = to, &model.Handing{By: by, Since: world.MomentAt(l.World, l.Now, pull.Ref)}
	record.Counts, record.Declines, record.Escalation = model.Counts{}, nil, nil
	record.Excuses = list.Only(record.Excuses, func(e model.Excuse) bool { return e.OnBase })
	record.Announced = true // whoever hands it over knows that it is there
	l.PutWork(record)
	l.Log(model.Event{Type: model.EventHanded, Agent: to, Item: pull.Ref, Detail: byWhom})
}

// HandMentioned hands over the bots' pull requests that a writer has called an agent to mend.
func HandMentioned(l *Ledger) {
	pulls, _ := l.Pulls(l.Home)
	for _, pull := range pulls {
		if name, mention, asked := work.AskedToMend(l.World, pull); asked && l.Record(pull.Ref).Parked == nil {
			Hand(l, pull, name, mention.Author)
		}
	}
}
