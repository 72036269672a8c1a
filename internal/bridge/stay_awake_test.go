package bridge

import (
	"testing"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

type benchKeeper struct{ wanted bool }

func (k *benchKeeper) Keep(wanted, _ bool) { k.wanted = wanted }

func TestTheMachineStaysAwakeForATurnAndForWorkToCome(t *testing.T) {
	onBench(t, 1, ada, func(b *bench) {
		keeper := &benchKeeper{}
		b.serve(Options{Keeper: keeper})
		equal(b.t, "during a turn", keeper.wanted, true)
		b.turns[0].finish <- wake.Finish{Outcome: model.Limited}
		b.wait(10 * time.Minute)
		equal(b.t, "until the usage limit ends", len(b.turns) == 1 && keeper.wanted, true)
		b.machine.StayAwake = config.AwakeOff
		b.wait(time.Minute)
		equal(b.t, "switched off", keeper.wanted, false)
		b.machine.StayAwake = ""
		b.wait(time.Minute)
		_ = b.shutDown()
		equal(b.t, "after the bridge", keeper.wanted, false)
	})
}

func TestAnIdleMachineMaySleep(t *testing.T) {
	onBench(t, 0, ada, func(b *bench) {
		keeper := &benchKeeper{true}
		b.serve(Options{Keeper: keeper})
		equal(b.t, "awake", keeper.wanted, false)
	})
}
