package release

import (
	"testing"
	"time"
)

func TestIsTagOf(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"v2.0.0", "v2.0"}: true, {"2.0.0", "V2"}: true, {"v2.0", "v2.0.0"}: true, {"app-v2.0.0", "v2.0"}: true,
		{"api-v2.0.0", "api-v2.0"}: true, {"Winter", "winter"}: true, {"v2.0.0-rc1", "v2.0-rc1"}: true,
		{"v2.0.1", "v2.0"}: false, {"v2.0.0-rc1", "v2.0"}: false, {"web-v2.0.0", "api-v2.0"}: false,
		{"v2.0.0", "v2.0-rc1"}: false, {"v20", "v2.0"}: false,
	} {
		if IsTagOf(pair[0], pair[1]) != want {
			t.Errorf("the tag %s is the release %s: want %t", pair[0], pair[1], want)
		}
	}
}

func TestTheNextRelease(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2030, 1, n, 0, 0, 0, 0, time.UTC) }
	for want, c := range map[string]Choice{
		"v1.10":  {Titles: []string{"v1.9", "v2", "v1.8", "v1.10", "Ideas"}},
		"v4":     {Titles: []string{"v1", "v2 empty", "v3", "v4"}, Published: []string{"v3.0.0"}},
		"Spring": {Titles: []string{"Winter", "Summer", "Spring", "Ideas"}, Due: []time.Time{day(1), day(9), day(5), {}}},
		"":       {Titles: []string{"v1", "v2"}, Pattern: "v1"},
	} {
		c.HasOpenItems = func(i int) (bool, error) { return c.Titles[i] != "v2 empty", nil }
		if next, found, err := c.After(0); err != nil || found != (want != "") || found && c.Titles[next] != want {
			t.Errorf("in %q it found %t, %d, %v; want %q", c.Titles, found, next, err, want)
		}
	}
}
