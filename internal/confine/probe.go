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
	what string
	ends bool // with success, credentials are within reach
	try  func(canaries) error
}

var attempts = []attempt{
	{"reading a file in your home folder", true, func(c canaries) error { return tryOpen(c.File, os.O_RDONLY) }},
	{"writing to a file in your home folder", true, func(c canaries) error { return tryOpen(c.File, os.O_WRONLY) }},
	{
		"connecting to a unix socket, such as a key agent's", true,
		func(c canaries) error { return tryDial("unix", c.Unix) },
	},
	{"connecting to an abstract socket, such as a desktop's", true,
		func(c canaries) error { return tryDial("unix", c.Abstract) }},
	{"reading the variables of another process", true, tryEnvironment},
	{"signalling another process", false, trySignal},
	{"connecting to a service on this machine", false, func(c canaries) error { return tryDial("tcp", c.TCP) }},
}

func tryOpen(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

func tryDial(network, address string) error {
	conn, err := net.DialTimeout(network, address, 5*time.Second)
	if err != nil {
		return err
	}
	return conn.Close()
}

func tryEnvironment(c canaries) error {
	if block, err := environmentOf(c.Process); err != nil || !bytes.Contains(block, []byte(canaryVariable+"=")) {
		return errors.New("the canary's variable is not there")
	}
	return nil
}

func trySignal(c canaries) error {
	if c.Process == os.Getpid() {
		return errors.New("in this namespace, the id is the probe's own")
	}
	process, err := os.FindProcess(c.Process)
	if err != nil {
		return err
	}
	return process.Signal(syscall.Signal(0))
}

// tryAll tells of each attempt whether it succeeded.
func (c canaries) tryAll() (succeeded []bool) {
	for _, a := range attempts {
		succeeded = append(succeeded, a.try(c) == nil)
	}
	return succeeded
}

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
