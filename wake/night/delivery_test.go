package night

import "testing"

func TestAPullRequestThatIsGoneSaysWhetherItWasProven(t *testing.T) {
	for want, d := range map[string]Delivery{
		"no longer open; gh-wake never proved it": {},
		"no longer open; it was proven":           {Proof: "proven"},
		"landed; it was proven":                   {Proof: "proven", Landed: true},
	} {
		if got := d.Standing(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
