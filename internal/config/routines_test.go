package config

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestSchedules(t *testing.T) {
	thursday := time.Date(2030, 3, 28, 12, 0, 0, 0, time.UTC) // summer time begins on Sunday
	for text, want := range map[string]string{
		"daily": "03-29 00:00", "@weekly": "04-01 00:00", "Monthly, 6:30": "04-01 06:30",
		"every day at 1 PM": "03-28 13:00", "weekdays 06:00": "03-29 06:00", "Mon–Wed 22:00 UTC": "04-01 22:00",
		"weekly on Saturday": "03-30 00:00", "Mondays and Fridays at 9am": "03-29 09:00", "Sat, Sun": "03-30 00:00",
		"Fri 06:00 Europe/Berlin": "03-29 05:00", "Mon 06:00 Europe/Berlin": "04-01 04:00",
		"0 6 1,15 * *": "04-01 06:00", "30  */6 * * THU Asia/Tokyo": "04-03 15:30",
		"wekly":            `but weekly is`,
		"Mon 25:00":        `"25:00" is no time of day`,
		"Mon 06:00 Berlin": `"Berlin" is no time zone`,
		"every 2 weeks":    `"2" is no day or period`,
		"0 6 * *":          "expected exactly 5 fields",
		"0 6 30 2 *":       "never comes",
		"every":            "names no day",
	} {
		schedule, err := parseSchedule(text)
		got := fmt.Sprint(err)
		if err == nil {
			got = schedule.Times.Next(thursday).UTC().Format("01-02 15:04")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestAWrongRoutineIsAnErrorWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"deps: {title: Update}":                       "has no schedule",
		"deps: {schedule: daily}":                     "does not say what to do",
		"deps: {schedule: Mondy, title: Update}":      "but monday is",
		"deps: {schedule: daily, template: deps.yml}": "issue form",
		"- deps": "a key for each routine",
	} {
		_, err := ParseRepo([]byte("routines:\n  " + text))
		if got := fmt.Sprint(err); !strings.Contains(got, want) || !strings.Contains(got, "wake.yml:2") {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestIssueTemplates(t *testing.T) {
	for text, want := range map[string]string{
		"Just text.\n\n---\n\nMore.\n": "{ Just text.\n\n---\n\nMore. [] }",
		"\ufeff---\r\nname: Deps\r\ntitle: 'Update'\r\nlabels: deps, chore\r\nassignees: ''\r\n---\r\n\r\nDo it.\r\n": "{Update Do it. [deps chore] }",
		"---\nlabels: [deps]\n---\nDo it.": "{ Do it. [deps] }",
		"---\n---\nDo it.":                 "{ Do it. [] }",
		"---\nlabels: ''\n---\n":           "{  [] t.md holds no text}",
	} {
		wantSame(t, fmt.Sprint(ParseIssueTemplate("t.md", []byte(text))), want)
	}
}
