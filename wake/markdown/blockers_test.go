package markdown

import (
	"fmt"
	"strings"
	"testing"
)

func TestNamedBlockers(t *testing.T) {
	for body, want := range map[string]string{
		"Blocked by #6":                                  "#6",
		"\ufeffText.\r\n\r\nDEPENDS ON #6.\r\n":          "#6",
		"**Blocked by:** #6, #7 and Acme/App#8":          "#6 #7 #8",
		"This depends on PR #6 (the API) and #7, see #9": "#6 #7",
		"Depends\u00a0on\u00a0acme/lib#2":                "acme/lib#2",
		"Blocked-by: https://github.com/acme/app/issues/6#issuecomment-1, <https://github.com/acme/app/pull/7>": "#6 #7",
		"Depends on [the schema](https://github.com/acme/app/issues/6)":                                         "#6",
		"### Dependencies\n\n- [ ] #6 the API\n- [x] #7\n\n### Related\n- #8":                                   "#6 #7",
		"Blocked by:\n1. #6\n2. #7\n\nSee also\n#8":                                                             "#6 #7",
		"Requires: #6":                       "#6",
		"Not blocked by #6; depends on #7":   "#7",
		"No longer depends on #6":            "",
		"This isn't blocked by #6":           "",
		"It was blocked by #6":               "",
		"Unblocked by #6":                    "",
		"~~Blocked by #6~~":                  "",
		"#5 depends on #6":                   "",
		"- #5 (blocked by #6)":               "",
		"Blocks #6":                          "",
		"It depends on the weather, says #6": "",
		"`Blocked by #6`\n\n> Blocked by #7\n\n<!-- Depends on #8 -->\n\n```\nBlocked by #9\n```": "",
	} {
		if got := strings.ReplaceAll(fmt.Sprint(NamedBlockers(body, "acme/app")), "acme/app", ""); got != "["+want+"]" {
			t.Errorf("%q names %s, want [%s]", body, got, want)
		}
	}
}

func TestWhoIsAskedToDoAnItem(t *testing.T) {
	for body, want := range map[string]string{
		"@bo please fix this":                                "bo",
		"Confirmed.\r\n@Bo, could you fix it?":               "bo",
		"@bo can you please take this one?":                  "bo",
		"@bo: implement the second option":                   "bo",
		"Thanks! Please fix this, @bo":                       "bo",
		"@bo\u00a0fix\u00a0it":                               "bo",
		"@bo fix":                                            "bo",
		"@ada what do you think? @bo pick it up":             "bo",
		"@bo please don't fix this":                          "",
		"Do not fix this @bo":                                "",
		"@bo fix is in #4":                                   "",
		"@bo did you fix this?":                              "",
		"@bo take a look":                                    "",
		"@bo take this with a grain of salt":                 "",
		"> @bo please fix this\n\nNo, `@bo fix it` is wrong": "",
		"@bo please fix this\n\n" + Tag("ada", ""):           "",
	} {
		if got := strings.Join(ParseSpeech(body).Asked, " "); got != want {
			t.Errorf("%q asks %q, want %q", body, got, want)
		}
	}
}
