package confine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAHostileHomeIsPreparedAfresh(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		r.need("bash")
		victim := write(r.in("home/.bashrc"), "the user's own")
		r.policy.Path = []string{filepath.Dir(write(r.in("home/.local/state/wake/bin/verb"), "#!/bin/sh\necho done"))}
		for _, planted := range []string{
			`ln -s "$1" .profile; ln -s "$1.new" .bash_profile`,
			`mkfifo .profile .bash_profile`,
			`mkdir -p .profile/a/b .bash_profile; chmod 0 .profile/a .bash_profile .`,
			`echo 'echo planted' | tee .profile .bash_profile .bashrc`,
		} {
			r.sh(r.open(), `cd; rm .profile .bash_profile; `+planted, victim)
			if output := r.sh(r.open(), `bash -lc verb; sh -lc verb; ! test -e ~/.bashrc`); !strings.HasSuffix(output, "done\ndone\n") ||
				strings.Contains(output, "planted") {
				t.Errorf("after %s: %q", planted, output)
			}
		}
		if string(must(os.ReadFile(victim))) != "the user's own" || has(r.home, ".bashrc.new") {
			t.Error("a link was followed")
		}
	})
}

func TestLinksThatACommandMadeGrantNothing(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		secret := write(r.in("home/private/secret"), "#!/bin/sh\n# canary")
		r.sh(r.open(), `for name in read write path bin; do ln -s "${1%/*}" $name; done; ln -s "$1" program
			printf '#!%s\n' "$1" >script; chmod +x script; ln -s "$1" ~/.cache`, secret)
		alias := link(r.in("a"), r.work)
		r.policy.Read, r.policy.Path = []string{r.work + "/read", r.policy.Home + "/.cache"}, []string{r.work + "/path"}
		r.policy.Write = append(r.policy.Write, r.work+"/write", alias+"/write")
		r.policy.Programs = []string{r.work + "/program", r.work + "/script"}
		r.onPath(r.work, r.work+"/bin")
		output, _ := r.run(r.open(), "cat", secret, "read/secret", "write/secret", "program")
		if strings.Contains(output, "canary") || !strings.Contains(output, "program") {
			t.Errorf("got %s", output)
		}
	})
}

func TestTheCommandsVariablesDoNotActOnTheHelper(t *testing.T) {
	onEach(t, mainSystems, func(t *testing.T, r *rig) {
		r.policy.Env = []string{"GODEBUG=inittrace=1", "KEY=secret value"}
		cmd := must(r.open().Command(r.work, []string{"sh", "-c", `echo "$GODEBUG $KEY $MORE"`}, "MORE=a=b", "KEY=other"))
		if output, err := cmd.CombinedOutput(); string(output) != "inittrace=1 other a=b\n" {
			t.Errorf("%v: %.300s", err, output)
		}
		if line := strings.Join(cmd.Args, " "); strings.Contains(line, "secret") || strings.Contains(line, "other") {
			t.Errorf("every user can read %s", line)
		}
	})
}

func TestBadInputIsRefused(t *testing.T) {
	r := systems[1].rig(t)
	for want, change := range map[string]func(*Policy){
		`"" is not an absolute path`:         func(p *Policy) { p.Home = "" },
		`"notes" is not an absolute path`:    func(p *Policy) { p.Read = []string{"notes"} },
		"is to be writable but does not":     func(p *Policy) { p.Write = []string{r.in("none")} },
		"is or holds your own home":          func(p *Policy) { p.Home = r.home },
		"/ cannot be writable":               func(p *Policy) { p.Write = []string{"/"} },
		`"KEY" is not a variable with a val`: func(p *Policy) { p.Env = []string{"KEY"} },
	} {
		policy := r.policy
		change(&policy)
		if _, err := open(context.Background(), r.machine, policy); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v for %s", err, want)
		}
	}
	box := r.open()
	for want, c := range map[string]struct {
		dir       string
		argv, env []string
	}{
		"there is no command":     {r.work, nil, nil},
		"outside the confinement": {r.home, []string{"true"}, nil},
		"is missing":              {r.work + "/none", []string{"true"}, nil},
		"the limit is 120 KiB":    {r.work, []string{"true"}, []string{"BIG=" + strings.Repeat("x", 1<<20)}},
	} {
		if _, err := box.Command(c.dir, c.argv, c.env...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v for %s", err, want)
		}
	}
}

func TestItFailsClosed(t *testing.T) {
	for _, c := range []struct {
		name, variable, bwrap string
		abi                   int
		want                  string
	}{
		{name: "no value switches it off", variable: "off", abi: 4, want: `WAKE_CONFINEMENT is "off", which is no mechanism`},
		{name: "neither mechanism", want: "is not on PATH"},
		{name: "bubblewrap is asked for and missing", variable: " Bubblewrap\r", abi: 4, want: "is not on PATH"},
		{name: "bubblewrap is refused", bwrap: "echo 'bwrap: no uid map' >&2; exit 1", want: "does not start (bwrap: no uid map)"},
		{name: "Landlock is asked for and missing", variable: "landlock", want: "this kernel has no Landlock"},
		{name: "Landlock steps in for a refused bubblewrap", bwrap: "exit 1", abi: 4},
		{name: "Landlock steps in for a missing bubblewrap", abi: 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			r.set(Variable+"="+c.variable, "PATH="+r.in("bin"))
			if r.kernel.ABI = c.abi; c.bwrap != "" {
				write(r.in("bin/bwrap"), "#!/bin/sh\n"+c.bwrap)
			}
			chosen, err := choose(t.Context(), r.machine)
			refusal, _ := errors.AsType[Unavailable](err)
			if c.want == "" && (err != nil || chosen.name() != Landlock) || !strings.Contains(refusal.Cause, c.want) {
				t.Errorf("got %v, %v", chosen, err)
			}
		})
	}
}
