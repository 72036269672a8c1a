package turns

import (
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/ledger"
	"example.com/gh-wake/wake/model"
)

// afterProof follows a turn with what its proof has shown, whether or not its work was handed in.
func afterProof(l *ledger.Ledger, pulse model.Pulse, receipt model.Receipt) {
	if receipt.Proof == nil {
		return
	}
	base := evidence.BaseOf(l.World)
	if pull, open := l.OpenPull(pulse.Claimed.Item); open {
		base = pull.Base
	}
	ledger.LearnFrom(l, pulse.Claimed.Item, base, *receipt.Proof)
}
