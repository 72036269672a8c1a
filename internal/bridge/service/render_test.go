package service

import (
	"encoding/binary"
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

const awkward = `/a b/"q" 'r' 100%h ${X} &<é>\n`

func awkwardSpec() Spec {
	return Spec{Program: awkward + "/gh-wake", Log: awkward + "/bridge.log", Env: []Variable{{"PATH", awkward + ":/bin"}}}
}

func rendered(t *testing.T, m manager, spec Spec) []byte {
	t.Helper()
	data, err := m.render(spec)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestUnit(t *testing.T) {
	for _, tt := range []struct {
		name string
		spec Spec
		want []string
	}{
		{"it restarts for ever, and the bridge alone is told to end", Spec{Program: "/bin/gh-wake", Log: "/s/bridge.log"}, []string{
			`ExecStart="/bin/gh-wake" "bridge" "--all" "--log" "/s/bridge.log"`,
			"Restart=always", "RestartSec=30", "StartLimitIntervalSec=0", "KillMode=mixed", "TimeoutStopSec=45", "WantedBy=default.target",
		}},
		{"a space and a percent sign need no shell", Spec{Program: "/my bin/100%/gh-wake", Log: "/l"}, []string{
			`ExecStart="/my bin/100%%/gh-wake" "bridge" "--all" "--log" "/l"`,
		}},
		{"each setting has its own escapes", awkwardSpec(), []string{
			`ExecStart="/bin/sh" "-c" "exec \"$$0\" \"$$@\"" "/a b/\"q\" 'r' 100%%h $${X} &<é>\\n/gh-wake" "bridge" "--all" "--log" "/a b/\"q\" 'r' 100%%h $${X} &<é>\\n/bridge.log"`,
			`Environment="PATH=/a b/\"q\" 'r' 100%%h ${X} &<é>\\n:/bin"`,
			`StandardError=append:/a b/"q" 'r' 100%%h ${X} &<é>\n/bridge.log`,
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			unit := string(rendered(t, systemd("", nil), tt.spec))
			for _, line := range tt.want {
				if !strings.Contains(unit, "\n"+line+"\n") {
					t.Errorf("no line %s in:\n%s", line, unit)
				}
			}
		})
	}
}

func TestPlistGivesItsValuesBack(t *testing.T) {
	var plist struct {
		Keys      []string `xml:"dict>key"`
		Strings   []string `xml:"dict>string"`
		Seconds   []int    `xml:"dict>integer"`
		Arguments []string `xml:"dict>array>string"`
		Names     []string `xml:"dict>dict>key"`
		Values    []string `xml:"dict>dict>string"`
	}
	spec := awkwardSpec()
	if err := xml.Unmarshal(rendered(t, launchd("", 0, nil), spec), &plist); err != nil {
		t.Fatal(err)
	}
	expect(t, plist.Keys, "Label", "ProgramArguments", "EnvironmentVariables", "RunAtLoad", "KeepAlive", "ThrottleInterval", "ExitTimeOut", "ProcessType", "StandardErrorPath")
	expect(t, plist.Strings, agentLabel, "Interactive", spec.Log)
	expect(t, plist.Seconds, 30, 45)
	expect(t, plist.Arguments, spec.Program, "bridge", "--all", "--log", spec.Log)
	expect(t, append(plist.Names, plist.Values...), "PATH", awkward+":/bin")
}

func TestTaskGivesItsValuesBack(t *testing.T) {
	data := rendered(t, scheduler(`C:\Users\Zoë & O'Neil\100%\service`, "S-1-5-21-7", nil), Spec{Program: `C:\50% $off\gh-wake.exe`})
	units := make([]uint16, len(data)/2)
	if _, err := binary.Decode(data, binary.LittleEndian, units); err != nil {
		t.Fatal(err)
	}
	text, marked := strings.CutPrefix(string(utf16.Decode(units)), "\ufeff"+`<?xml version="1.0" encoding="UTF-16"?>`)
	var task struct {
		AtLogonOf string `xml:"Triggers>LogonTrigger>UserId"`
		Every     string `xml:"Triggers>TimeTrigger>Repetition>Interval"`
		Level     string `xml:"Principals>Principal>RunLevel"`
		Second    string `xml:"Settings>MultipleInstancesPolicy"`
		Limit     string `xml:"Settings>ExecutionTimeLimit"`
		Arguments string `xml:"Actions>Exec>Arguments"`
	}
	if err := xml.Unmarshal([]byte(text), &task); err != nil || !marked {
		t.Fatalf("it is no XML in UTF-16 (%v):\n%s", err, text)
	}
	expect(t, []string{task.AtLogonOf, task.Every, task.Level, task.Second, task.Limit}, "S-1-5-21-7", "PT1M", "LeastPrivilege", "IgnoreNew", "PT0S")
	expect(t, []string{task.Arguments}, `--headless "C:\50% $off\gh-wake.exe" service run "C:\Users\Zoë & O'Neil\100%\service"`)
}

func TestTaskRefusesWhatWouldBeExpanded(t *testing.T) {
	for _, program := range []string{`C:\%TEMP%\gh-wake.exe`, `C:\$(Arg0)\gh-wake.exe`} {
		if _, err := scheduler("", "", nil).render(Spec{Program: program}); err == nil || !strings.Contains(err.Error(), "as a variable") {
			t.Errorf("%s: got %v", program, err)
		}
	}
}

func expect[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
