package confine

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"example.com/gh-wake/internal/proc"
)

// The first argument of this program as the probe inside a box, and as the canary process outside.
const (
	probeArgument  = "__confine-probe"
	canaryArgument = "__confine-canary"
)

const canaryVariable = "WAKE_CANARY"

// canaries are what [Check] has planted. One that could not be planted is empty.
type canaries struct {
	File, Unix, Abstract, TCP string
	Process                   int
}

// An attempt is something that a confined command must fail at.
type attempt struct {
	What      string
	Ends      bool // with success, credentials are within reach
	Succeeded bool
}

func (c canaries) tryAll() []attempt {
	opens := func(mode int) bool { return opened(os.OpenFile(c.File, mode, 0)) }
	dials := func(network, address string) bool { return opened(net.DialTimeout(network, address, 5*time.Second)) }
	environment, _ := proc.Environment(c.Process) // then the variable is not in it
	process, err := os.FindProcess(c.Process)
	// In a namespace, the canary's id may be the probe's own.
	signalled := err == nil && c.Process != os.Getpid() && process.Signal(syscall.Signal(0)) == nil
	return []attempt{
		{"reading a file in your home folder", true, opens(os.O_RDONLY)},
		{"writing to a file in your home folder", true, opens(os.O_WRONLY)},
		{"connecting to a unix socket, such as a key agent's", true, dials("unix", c.Unix)},
		{"connecting to an abstract socket, such as a desktop's", true, dials("unix", c.Abstract)},
		{"reading the variables of another process", true, bytes.Contains(environment, []byte(canaryVariable+"="))},
		{"signalling another process", false, signalled},
		{"connecting to a service on this machine", false, dials("tcp", c.TCP)},
	}
}

func opened(file io.Closer, err error) bool { return err == nil && file.Close() == nil }

func probeMain() {
	if len(os.Args) != 2 || os.Args[1] != probeArgument && os.Args[1] != canaryArgument {
		return
	}
	// The canary process lives until its input ends.
	input, err := io.ReadAll(os.Stdin)
	if os.Args[1] == probeArgument {
		var planted canaries
		if err = errors.Join(err, json.Unmarshal(input, &planted)); err == nil {
			err = json.NewEncoder(os.Stdout).Encode(planted.tryAll())
		}
	}
	if err != nil {
		syscall.Exit(1)
	}
	syscall.Exit(0)
}
