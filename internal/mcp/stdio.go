package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxMessageBytes = 1 << 20
	// After the input has ended, calls that are under way get this long.
	drainTimeout = 3 * time.Minute
	parseError   = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the line is no JSON-RPC 2.0 message"}}` + "\n"
)

// stdio stands between the streams and the SDK, which ends the session at a bad
// line, and at the input's end drops calls that it has not answered. A claim
// might then be taken without its agent hearing of it.
type stdio struct {
	out io.Writer

	mu      sync.Mutex
	pending map[string]chan struct{} // by id; closed when it is answered
}

type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
}

func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	s := &stdio{out: out, pending: map[string]chan struct{}{}}
	reader, writer := io.Pipe()
	go func() { _ = writer.CloseWithError(s.forward(in, writer)) }()
	return &sdk.IOTransport{Reader: reader, Writer: s}
}

func (s *stdio) forward(in io.Reader, server io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessageBytes)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		var m message
		var err error
		switch batch := bytes.HasPrefix(line, []byte("[")) && json.Valid(line); {
		case len(line) == 0:
		case batch || json.Unmarshal(line, &m) == nil && m.Version == "2.0":
			s.expect(m)
			_, err = io.WriteString(server, string(line)+"\n")
		default:
			_, err = s.Write([]byte(parseError))
		}
		if err != nil {
			return err
		}
	}
	s.drain()
	return lines.Err()
}

func (s *stdio) expect(m message) {
	if m.ID != nil && (m.Method == "initialize" || strings.HasPrefix(m.Method, "tools/")) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pending[string(m.ID)] = make(chan struct{})
	}
}

func (s *stdio) drain() {
	s.mu.Lock()
	answers := slices.Collect(maps.Values(s.pending))
	s.mu.Unlock()
	deadline := time.After(drainTimeout)
	for _, answered := range answers {
		select {
		case <-answered:
		case <-deadline:
			return
		}
	}
}

// Write gets one whole message at a time.
func (s *stdio) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := s.out.Write(line)
	var m message
	if json.Unmarshal(line, &m) == nil && m.Method == "" && s.pending[string(m.ID)] != nil {
		close(s.pending[string(m.ID)])
		delete(s.pending, string(m.ID))
	}
	return n, err
}

func (*stdio) Close() error { return nil }
