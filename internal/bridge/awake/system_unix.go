//go:build !windows

package awake

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"runtime"
	"strings"
	"syscall"
	"time"

	"example.com/gh-wake/wake/prose"
)

const endWithin = time.Second

func thisSystem() system {
	if runtime.GOOS == "darwin" {
		return macOS{}
	}
	return linux{supplies: os.DirFS("/sys/class/power_supply")}
}

type macOS struct{}

func (macOS) ways() []way {
	return []way{holding("caffeinate", "-i", "-s")}
}

func (macOS) onBattery() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "pmset", "-g", "batt").Output() // no answer is no battery
	return bytes.Contains(out, []byte("'Battery Power'")) || bytes.Contains(out, []byte("'UPS Power'"))
}

type linux struct{ supplies fs.FS }

// ways falls back to the weaker lock, as polkit may let only a user at the screen block a sleep.
func (linux) ways() []way {
	inhibit := func(what string) way {
		return holding("systemd-inhibit", "--what="+what, "--mode=block", "--who=gh-wake", "--why=Agents have work")
	}
	return []way{inhibit("idle:sleep"), inhibit("idle")}
}

// onBattery takes a machine without a battery for one on mains. A mouse's battery is not the machine's.
func (l linux) onBattery() (draining bool) {
	supplies, _ := fs.ReadDir(l.supplies, ".") // a server may have no such folder
	for _, supply := range supplies {
		read := func(name string) string {
			data, _ := fs.ReadFile(l.supplies, path.Join(supply.Name(), name)) // each kind lacks some
			return strings.TrimSpace(string(data))
		}
		switch kind := read("type"); {
		case read("scope") == "Device":
		case kind == "Battery" || kind == "UPS":
			draining = draining || read("status") == "Discharging"
		case read("online") == "1" || read("online") == "2":
			return false
		}
	}
	return draining
}

// holder is a program that holds the request while its command runs. That command reads a pipe from this
// process, and so ends even if this process is killed.
type holder struct {
	cmd    *exec.Cmd
	pipe   io.Closer
	says   bytes.Buffer
	exited chan struct{}
}

func holding(program string, args ...string) way {
	return func() (_ request, err error) {
		h := &holder{cmd: exec.Command(program, append(args, "cat")...), exited: make(chan struct{})}
		// A session of its own keeps Ctrl-C from it, and gives it no terminal on which to ask for a password.
		h.cmd.Dir, h.cmd.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
		h.cmd.Stderr, h.cmd.WaitDelay = &h.says, endWithin
		if h.pipe, err = h.cmd.StdinPipe(); err == nil {
			err = h.cmd.Start()
		}
		if err != nil {
			return nil, err
		}
		go func() {
			_ = h.cmd.Wait() // any end is a loss
			close(h.exited)
		}()
		return h, nil
	}
}

func (h *holder) lost() error {
	select {
	case <-h.exited:
		return fmt.Errorf("%s ended: %s", h.cmd.Args[0],
			cmp.Or(prose.Clip(prose.OneLine(h.says.String())), h.cmd.ProcessState.String()))
	default:
		return nil
	}
}

func (h *holder) end() {
	_ = h.pipe.Close() // it may have ended already
	select {
	case <-h.exited:
	case <-time.After(endWithin):
		_ = h.cmd.Process.Kill()
	}
}
