//go:build !windows

package awake

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// rig is a keeper whose PATH has only cat and stand-ins. Each of those logs its arguments and runs a script.
type rig struct {
	*Keeper
	t        *testing.T
	log      string
	clock    time.Time
	warnings []string
}

const holds = `cat; echo ended >>"$LOG"`

func newRig(t *testing.T, on system, programs map[string]string) *rig {
	bin := t.TempDir()
	cat, err := exec.LookPath("cat")
	if err != nil || os.Symlink(cat, filepath.Join(bin, "cat")) != nil {
		t.Fatal("cat is missing")
	}
	for name, script := range programs {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\necho \"$*\" >>\"$LOG\"\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	r := &rig{t: t, log: filepath.Join(bin, "log"), clock: time.Unix(1e9, 0)}
	t.Setenv("PATH", bin)
	t.Setenv("LOG", r.log)
	r.Keeper = &Keeper{system: on, now: func() time.Time { return r.clock }, warn: func(s string) { r.warnings = append(r.warnings, s) }}
	t.Cleanup(r.release)
	return r
}

func (r *rig) wantLog(want ...string) {
	r.t.Helper()
	if got, _ := os.ReadFile(r.log); strings.TrimSpace(string(got)) != strings.Join(want, "\n") {
		r.t.Fatalf("the programs logged %q, want %q", got, want)
	}
}

func supplies(files ...string) fstest.MapFS {
	all := fstest.MapFS{}
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		all[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	return all
}

const lock = " --mode=block --who=gh-wake --why=Agents have work cat"

func TestTheRequestFollowsTheWorkAndThePower(t *testing.T) {
	power := supplies("BAT0/type=Battery", "BAT0/status=Full")
	r := newRig(t, linux{power}, map[string]string{"systemd-inhibit": holds})
	r.Keep(false, false)
	r.wantLog()
	r.Keep(true, false)
	r.Keep(true, false)
	power["BAT0/status"].Data, r.clock = []byte("Discharging"), r.clock.Add(powerEvery)
	r.Keep(true, false)
	r.wantLog("--what=idle:sleep"+lock, "ended")
	r.Keep(true, true)
	r.Keep(false, true)
	r.wantLog("--what=idle:sleep"+lock, "ended", "--what=idle:sleep"+lock, "ended")
}

func TestARefusalGetsTheWeakerLockAndThenOneWarning(t *testing.T) {
	r := newRig(t, linux{supplies()}, map[string]string{"systemd-inhibit": "echo Access denied >&2; exit 1"})
	for range 2 {
		for r.Keep(true, false); r.held != nil; r.Keep(true, false) {
			<-r.held.(*holder).exited
		}
		r.clock = r.clock.Add(retryAfter)
	}
	r.wantLog("--what=idle:sleep"+lock, "--what=idle"+lock, "--what=idle:sleep"+lock, "--what=idle"+lock)
	if len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "Access denied") {
		t.Errorf("it warned %q", r.warnings)
	}
}

func TestAMissingProgramIsAWarning(t *testing.T) {
	r := newRig(t, linux{supplies()}, nil)
	if r.Keep(true, false); len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "systemd-inhibit") {
		t.Errorf("it warned %q", r.warnings)
	}
}

func TestMacOS(t *testing.T) {
	for source, want := range map[string][]string{"AC": {"-g batt", "-i -s cat", "ended"}, "Battery": {"-g batt"}} {
		t.Run(source, func(t *testing.T) {
			r := newRig(t, macOS{}, map[string]string{"caffeinate": holds, "pmset": `echo "Now drawing from '` + source + ` Power'"`})
			r.Keep(true, false)
			r.Keep(false, false)
			r.wantLog(want...)
		})
	}
}

func TestWhatCountsAsABattery(t *testing.T) {
	for files, want := range map[string]bool{
		"B/type=Battery B/status=Discharging AC/type=Mains AC/online=0":  true,
		"B/type=Battery B/status=Discharging AC/type=USB AC/online=1":    false,
		"mouse/type=Battery mouse/status=Discharging mouse/scope=Device": false,
		"": false,
	} {
		if (linux{supplies(strings.Fields(files)...)}).onBattery() != want {
			t.Errorf("%s: want %t", files, want)
		}
	}
}
