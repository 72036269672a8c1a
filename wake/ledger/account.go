package ledger

import (
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/signals"
)

// ResumeAccount ends a shared account's usage limits in the machine's other repositories too. It reports whether one
// of them had held it here.
func ResumeAccount(l *Ledger, account model.Account) (lifted bool) {
	if !signals.IsShared(l.World, account) || !signals.AtUsageLimit(l.World, account) {
		return false
	}
	before := len(signals.LimitsElsewhere(l.World, account))
	others := list.Without(l.State.Team.Resumed, func(r model.Resumed) bool { return r.Account == account })
	l.State.Team.Resumed, l.Changed = list.With(others, model.Resumed{Account: account, At: l.SaidAt()}), true
	return len(signals.LimitsElsewhere(l.World, account)) < before
}
