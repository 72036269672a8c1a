package chaos

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	agentArgument = "be-an-agent"
	heartbeat     = 100 * time.Millisecond
)

// sign is an agent's proof that it was alive at a time.
type sign struct {
	Agent, Pulse string
	Item         int
	At           time.Time

	id int // of its connection, as a confined process has no id that means anything outside
}

// order is the referee's answer to a sign.
type order string

const (
	goOn    order = "go on"
	commit  order = "commit"  // and fail, so that the work is saved and the item needs another turn
	deliver order = "deliver" // commit and finish, so that gh-wake opens a pull request
	die     order = "die"
	fail    order = "fail"
	end     order = "end"
)

// agentMain is the command that the bridges run. It does as the referee says.
func agentMain(referee string) int {
	conn, err := net.Dial("tcp", referee)
	if err != nil {
		return 1
	}
	_, number, _ := strings.Cut(os.Getenv("WAKE_ITEM"), "#")
	self := sign{Agent: os.Getenv("WAKE_AGENT"), Pulse: os.Getenv("WAKE_PULSE_ID")}
	self.Item, _ = strconv.Atoi(number) // the referee knows no item 0
	for orders := json.NewDecoder(conn); ; time.Sleep(heartbeat) {
		var told order
		if self.At = time.Now(); json.NewEncoder(conn).Encode(self) != nil || orders.Decode(&told) != nil {
			return 1
		}
		switch told {
		case commit, deliver:
			if !commitFile(self.Pulse) || told == commit {
				return 1
			}
			return 0
		case die:
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL) // it does not return
		case fail:
			return 1
		case end:
			return 0
		}
	}
}

func commitFile(name string) bool {
	return os.WriteFile(name, []byte(name), 0o600) == nil &&
		exec.Command("git", "add", name).Run() == nil && exec.Command("git", "commit", "--quiet", "-m", name).Run() == nil
}
