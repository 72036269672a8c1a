package confine

import (
	"strings"
	"testing"
)

func TestParseHost(t *testing.T) {
	for text, want := range map[string]string{
		"db.example": "db.example", " DB.Example.:5432\r\n": "db.example:5432", "*.example.com:443": "*.example.com:443",
		"10.0.0.1": "10.0.0.1", "::1": "::1", "[::1]": "::1", "[::1]:80": "[::1]:80", "[::ffff:10.0.0.1]:80": "10.0.0.1:80",
		"": "", "*": "", "a.*.com": "", "http://example.com": "", "a b": "", "a:0": "", "a:65536": "", "a:": "", ":80": "",
		"a/b": "", "ada@a": "", "-a": "", strings.Repeat("a.", 200): "",
	} {
		host, err := ParseHost(text)
		if host.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, host, err)
		}
	}
}

func TestWhatAHostCovers(t *testing.T) {
	for _, c := range []struct {
		host, target string
		want         bool
	}{
		{"db.example", "db.example", true}, {"db.example:80", "db.example", true}, {"db.example:81", "db.example", false},
		{"db.example", "a.db.example", false}, {"*.example", "a.db.example", true}, {"*.db.example", "db.example", false},
		{"*.db.example", "adb.example", false}, {"localhost", "127.0.0.1", true}, {"localhost", "::1", true},
		{"localhost", "127.0.0.2", false}, {"localhost", "example", false},
	} {
		if got := must(ParseHost(c.host)).Covers(Host{Name: c.target, Port: 80}); got != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestEachObstacleHasItsCure(t *testing.T) {
	for want, got := range map[string]Unavailable{
		"apt install bubblewrap":        namespaceLimits{}.obstacle(""),
		"bwrap-userns-restrict":         namespaceLimits{appArmor: true}.obstacle("setting up uid map: Permission denied"),
		"--security-opt seccomp":        namespaceLimits{container: true, appArmor: true}.obstacle("No permissions"),
		"user.max_user_namespaces":      namespaceLimits{forbidden: true}.obstacle("No permissions"),
		"wsl --set-version":             namespaceLimits{wsl1: true}.obstacle(""),
		"outside any other sandbox":     namespaceLimits{}.obstacle("No permissions"),
		"Linux 5.13":                    withoutLandlock(namespaceLimits{}.obstacle("")),
		"WSL 2, or join with --permiss": unsupported("windows"),
	} {
		if !strings.Contains(got.Cure, want) || got.Cause == "" {
			t.Errorf("got %v for %s", got, want)
		}
	}
}
