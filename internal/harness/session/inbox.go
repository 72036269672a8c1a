package session

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"runtime"
	"time"
)

const inboxTimeout = time.Second

// inbox is where an open Claude Code takes messages.
type inbox struct {
	Socket string `json:"socket"`
	Token  string `json:"token,omitempty"`
}

func (b inbox) open() (io.WriteCloser, error) {
	if runtime.GOOS == "windows" {
		return os.OpenFile(b.Socket, os.O_WRONLY, 0) // a named pipe
	}
	connection, err := net.DialTimeout("unix", b.Socket, inboxTimeout)
	if err == nil {
		err = connection.SetDeadline(time.Now().Add(inboxTimeout))
	}
	return connection, err
}

func (b inbox) listens() bool {
	connection, err := b.open()
	if err != nil {
		return os.IsTimeout(err)
	}
	_ = connection.Close() // nothing was written
	return true
}

type inboxLine struct {
	Type     string       `json:"type"`
	Token    string       `json:"token,omitempty"`
	Priority string       `json:"priority,omitempty"`
	Message  inboxMessage `json:"message,omitzero"`
}

type inboxMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (b inbox) send(text string) error {
	connection, err := b.open()
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	lines := json.NewEncoder(connection)
	if b.Token != "" {
		if err := lines.Encode(inboxLine{Type: "auth", Token: b.Token}); err != nil {
			return err
		}
	}
	// Without "later" the text would enter a turn that has just begun.
	return lines.Encode(inboxLine{Type: "user", Priority: "later", Message: inboxMessage{"user", text}})
}
