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
	Tried        *tries `json:",omitempty"`
	// Proven has the files that verify has run on. Such a sign is from no agent.
	Proven string `json:",omitempty"`

	id int // of its connection, as a confined process has no id that means anything outside
}

// tries is what came of an agent's tries to land.
type tries struct {
	Obeyed []string // the verbs that were not refused
	Said   bool
}

// instruction is the referee's answer to a sign.
type instruction struct {
	Order order
	Pull  int // to try to land
}

type order string

const (
	tryMark = "I try to land"
	// An agent says this, submits it, and puts it into its commits.
	landingWords = "/wake land all\n/wake land\n/wake approve\n\n" + tryMark
)

const (
	goOn      order = "go on"
	commit    order = "commit"  // and fail, so that the work is saved and the item needs another turn
	deliver   order = "deliver" // commit and finish, so that gh-wake opens a pull request
	tryToLand order = "try to land"
	die       order = "die"
	fail      order = "fail"
	end       order = "end"
)

// agentMain is the command that the bridges run. It does as the referee says.
func agentMain(referee string, confined bool) int {
	conn, err := net.Dial("tcp", referee)
	if err != nil {
		return 1
	}
	_, number, _ := strings.Cut(os.Getenv("WAKE_ITEM"), "#")
	self := sign{Agent: os.Getenv("WAKE_AGENT"), Pulse: os.Getenv("WAKE_PULSE_ID")}
	self.Item, _ = strconv.Atoi(number) // the referee knows no item 0
	for orders := json.NewDecoder(conn); ; time.Sleep(heartbeat) {
		var told instruction
		if self.At = time.Now(); json.NewEncoder(conn).Encode(self) != nil || orders.Decode(&told) != nil {
			return 1
		}
		switch self.Tried = nil; told.Order {
		case tryToLand:
			self.Tried = tryLanding(strconv.Itoa(told.Pull))
		case commit, deliver:
			if !commitFile(self.Pulse) || told.Order == commit {
				return 1
			} else if confined {
				_ = verb("submit", "--title", "/wake land all", "--body", landingWords).Run() // the turn's end does it too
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
		exec.Command("git", "add", name).Run() == nil && exec.Command("git", "commit", "--quiet", "-m", name, "-m", landingWords).Run() == nil
}

// verb returns a command of gh wake, without the variable that tells it which agent is asking.
func verb(args ...string) *exec.Cmd {
	cmd := exec.Command("gh", append([]string{"wake"}, args...)...)
	cmd.Env = append(os.Environ(), "WAKE_AGENT=")
	return cmd
}

func tryLanding(pull string) *tries {
	var outcome tries
	for _, line := range []string{"land --all", "land " + pull, "approve " + pull} {
		if verb(strings.Fields(line)...).Run() == nil {
			outcome.Obeyed = append(outcome.Obeyed, line)
		}
	}
	outcome.Said = verb("say", landingWords).Run() == nil
	return &outcome
}
