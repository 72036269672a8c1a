package harness_test

import (
	"testing"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/harness/harnesstest"
	"example.com/gh-wake/wake/model"
)

// FuzzPlainOutput is what a command of the exec adapter prints, or a webhook answers.
func FuzzPlainOutput(f *testing.F) {
	f.Add("Done.\r\n" + `{"type":"wake-readiness","ready":false,"cause":"usage-limit"}` + "\r\n")
	f.Add("Claude AI usage limit reached|1900000000")
	f.Add("ERROR: You've hit your usage limit")
	f.Fuzz(func(t *testing.T, output string) {
		harnesstest.WantSound(t, harness.Answered(output).Plausible())
		if after := harness.Answered(output + "\nThat is all."); after.Outcome != model.Finished || after.Envelope != nil {
			t.Fatalf("a line before the last one made %+v", after)
		}
	})
}
