package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/model"
)

func TestShifts(t *testing.T) {
	for text, want := range map[string]string{
		"22:00-07:00 Europe/Berlin":       "SMTWTFS 22h0m0s 7h0m0s Europe/Berlin",
		"9-17":                            "SMTWTFS 9h0m0s 17h0m0s UTC",
		"Mon-Fri 9:30 – 24:00 utc":        "-MTWTF- 9h30m0s 24h0m0s UTC",
		"fri-MON":                         "SM---FS 0s 24h0m0s UTC",
		"Tues, Thursday ,sat Asia/Tokyo":  "--T-T-S 0s 24h0m0s Asia/Tokyo",
		"Wed 0-6 America/Port-au-Prince":  "---W--- 0s 6h0m0s America/Port-au-Prince",
		"Mon-Tue,Sun 23:59-0 Etc/GMT-5  ": "SMT---- 23h59m0s 0s Etc/GMT-5",
	} {
		t.Run(text, func(t *testing.T) {
			shift, err := parseShift(text)
			if err != nil {
				t.Fatal(err)
			}
			days := []byte("-------")
			for day, on := range shift.Days {
				if on {
					days[day] = time.Weekday(day).String()[0]
				}
			}
			wantSame(t, fmt.Sprintf("%s %s %s %s", days, shift.From, shift.To, shift.Zone), want)
		})
	}
}

func TestBadShifts(t *testing.T) {
	for cause, texts := range map[string][]string{
		"is no span of hours": {
			"", "nights", "UTC", "22:00", "9am-5pm", "24:00-07:00", "9-24:01", "9:60-17", "Mo-Fr 9-17", "Mon- 9-17", "Mon 25-26",
			"9-17 Mon UTC", "9-12 13-17", "9-12,13-17", "22:00-07:00 Europe/Berlin too",
		},
		"is no time zone": {"9-17 Berlin", "9-17 UTC+2", "9-17 Local", "9-17 ../zone", "9-17 Mon"},
	} {
		for _, text := range texts {
			if _, err := parseShift(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, want that it %s", text, err, cause)
			}
		}
	}
}

func TestHoursInTheFile(t *testing.T) {
	repo := mustParse(t, `
hours: [22:00 - 07:00 Europe/Berlin, Sat-Sun]
agents: {ada: {hours: 9-17}, bo: {hours: Always}, cy: {}}`)
	wantSame(t, repo.Hours.String(), "22:00-07:00 Europe/Berlin; Sat-Sun")
	wantSame(t, repo.Agents[0].Hours.String(), "9-17")
	wantSame(t, repo.Agents[1].Hours, model.Hours{})
	wantSame(t, repo.Agents[2].Hours, nil) // the team's

	_, err := ParseRepo([]byte("hours:\n  - 9-17\n  - nights\nagents: {ada: {hours: 9-17 Mars}}"))
	wantProblems(t, err, `:3:5: `, `"nights" is no span`, `:4:23: `, `"Mars" is no time zone`)
}
