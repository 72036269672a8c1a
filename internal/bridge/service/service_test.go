package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/gh-wake/internal/config"
)

// fakeSystem plays systemctl, launchctl and schtasks.
type fakeSystem struct {
	dir        string
	loaded, up bool
	starts     int
	draining   int // looks for which launchd still shows a service that was booted out
	refuse     string
	hosts      sync.WaitGroup
}

func (f *fakeSystem) run(ctx context.Context, argv ...string) (string, error) {
	args := argv[1:]
	verb := args[0]
	if verb == "--user" {
		verb = args[1]
	}
	if f.refuse != "" && strings.Contains(f.refuse, verb) {
		return "", exitError{1, errors.New("refused")}
	}
	switch verb {
	case "show":
		return map[bool]string{true: "ActiveState=active\n", false: "ActiveState=inactive\n"}[f.up], nil
	case "print":
		if f.draining > 0 {
			f.draining--
			return "x = {\n\tstate = SIGTERMed\n}", nil
		} else if !f.loaded {
			return "", exitError{code: noSuchService}
		}
		return "x = {\n\tstate = running\n}", nil
	case "bootstrap":
		if f.loaded || f.draining > 0 {
			return "", exitError{5, errors.New("Input/output error")}
		}
		fallthrough
	case "restart":
		f.loaded, f.up, f.starts = true, true, f.starts+1
	case "bootout":
		f.loaded, f.up, f.draining = false, false, 1
	case "stop":
		f.up = false
	case "disable", "/Delete":
		f.loaded = false
	case "/Create":
		f.loaded = true
	case "/Query":
		if !f.loaded {
			return "", exitError{code: 1}
		}
	case "/Run":
		f.starts++
		return "", f.host(ctx)
	}
	return "", nil
}

func (f *fakeSystem) host(ctx context.Context) error {
	began := make(chan error, 2)
	f.hosts.Go(func() {
		began <- Host(ctx, f.dir, func(ctx context.Context, _ []string) error {
			began <- nil
			<-ctx.Done()
			return nil
		})
	})
	return <-began
}

func eachManager(t *testing.T, test func(*testing.T, *Service, *fakeSystem)) {
	for _, name := range []string{"systemd", "launchd", "scheduler"} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			system := &fakeSystem{dir: filepath.Join(home, "service")}
			t.Cleanup(system.hosts.Wait)
			test(t, &Service{filesIn(system.dir), map[string]manager{
				"systemd": systemd(home, system.run), "launchd": launchd(home, 501, system.run), "scheduler": scheduler(system.dir, "S-1", system.run),
			}[name], system.run}, system)
		})
	}
}

func TestInstallUpdateAndUninstall(t *testing.T) {
	eachManager(t, func(t *testing.T, s *Service, system *fakeSystem) {
		spec := Spec{Program: "gh-wake"}
		upgraded := Spec{Program: "gh-wake", BuiltAt: time.Unix(1, 0)}
		for i, step := range []struct {
			spec   Spec
			starts int
		}{{spec, 1}, {spec, 1}, {upgraded, 2}} {
			if _, err := s.Install(t.Context(), step.spec); err != nil || system.starts != step.starts {
				t.Fatalf("install %d: %v, with %d starts; want %d", i, err, system.starts, step.starts)
			}
			if status := s.Status(t.Context(), config.Machine{}); !status.Installed || !status.Runs() {
				t.Fatalf("after install %d: %+v", i, status)
			}
		}
		for range 2 {
			if err := s.Uninstall(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if running, _ := s.running(t.Context()); running || system.loaded || s.Installed() {
			t.Errorf("after uninstall: running %t, loaded %t, installed %t", running, system.loaded, s.Installed())
		}
	})
}

func TestARefusedUpdateIsTriedAgain(t *testing.T) {
	eachManager(t, func(t *testing.T, s *Service, system *fakeSystem) {
		_, err := s.Install(t.Context(), Spec{Program: "old"})
		system.refuse = "enable /Delete"
		if _, refused := s.Install(t.Context(), Spec{Program: "new"}); err != nil || refused == nil {
			t.Fatalf("got %v, then %v; want a refusal only of the second", err, refused)
		}
		system.refuse = ""
		if started, err := s.Install(t.Context(), Spec{Program: "new"}); !started || err != nil {
			t.Errorf("started %t: %v", started, err)
		}
	})
}

func TestHostSetsTheEnvironmentAndLogsAFailure(t *testing.T) {
	t.Setenv("GH_HOST", "")
	s := &Service{files: filesIn(t.TempDir())}
	write(t, s.spec, `{"log": "L", "env": [{"name": "GH_HOST", "value": "ghe.test"}]}`)
	write(t, s.stopRequest, "") // left by a stop that was cut short
	failure := errors.New("not logged in")
	err := Host(t.Context(), filepath.Dir(s.spec), func(_ context.Context, args []string) error {
		expect(t, append(args, os.Getenv("GH_HOST")), "bridge", "--all", "--log", "L", "ghe.test")
		expect(t, []bool{exists(s.stopRequest)}, false)
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	expect(t, read(t, s.Log()), "not logged in")
}

func TestLogIsReadAcrossRotations(t *testing.T) {
	s := &Service{files: filesIn(t.TempDir())}
	log, path := s.Log(), s.log
	rotate := func() {
		if err := os.Rename(path, path+".1"); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, read(t, log))
	write(t, path+".1", "old\n")
	write(t, path, "one\ntw")
	expect(t, read(t, log), "old", "one")
	write(t, path, "o\n")
	expect(t, read(t, log), "two")
	write(t, path, "three\n")
	rotate()
	expect(t, read(t, log))
	write(t, path, "four\n")
	expect(t, read(t, log), "three", "four")
	expect(t, read(t, log))
}

func read(t *testing.T, log *Log) []string {
	t.Helper()
	lines, err := log.Read()
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// write appends.
func write(t *testing.T, path, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
}
