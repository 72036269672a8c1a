package channel

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"example.com/gh-wake/wake/fault"
	"golang.org/x/net/netutil"
)

// The limits keep a turn from using up the bridge's memory, or the API quota that all turns share.
const (
	maxCallBytes   = 256 << 10
	maxHeaderBytes = 4 << 10
	maxConnections = 32
	readTimeout    = 5 * time.Second
	// Each verb has a count of its own, so that a flood of one leaves the agent its ways to end the turn.
	maxCallsOfVerb = 60
	maxCalls       = 600
)

// Handler answers a call. It gets one at a time.
type Handler func(ctx context.Context, call Call) Reply

// Server is the bridge's end of a channel.
type Server struct {
	ticket  ticket
	file    string
	handler Handler
	http    *http.Server
	ctx     context.Context

	mu     sync.Mutex // held during a call
	closed bool
	calls  map[string]int
	total  int
}

// Listen opens a channel, and writes the file for [Variable]. Calls run under
// the given context, so a caller that hangs up cuts no write short.
func Listen(ctx context.Context, file string, confined bool, handler Handler) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("opening the turn's channel: %w", err)
	}
	s := &Server{file: file, handler: handler, ctx: ctx, calls: map[string]int{}}
	s.ticket = ticket{Address: listener.Addr().String(), Secret: rand.Text(), Confined: confined}
	data, _ := json.Marshal(s.ticket) // strings always can
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.http = &http.Server{
		Handler: s, ReadTimeout: readTimeout, MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(io.Discard, "", 0),
	}
	s.http.SetKeepAlivesEnabled(false)
	go func() { _ = s.http.Serve(netutil.LimitListener(listener, maxConnections)) }() // it ends with Close
	return s, nil
}

// Address returns where the channel listens, as HOST:PORT.
func (s *Server) Address() string { return s.ticket.Address }

// Close ends the channel, once the call that is under way has ended.
func (s *Server) Close() {
	_, _ = s.http.Close(), os.Remove(s.file) // the secret is worth nothing from here on
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = json.NewEncoder(w).Encode(s.reply(w, r)) // the caller may have gone
}

func (s *Server) reply(w http.ResponseWriter, r *http.Request) Reply {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte(s.ticket.Secret)) != 1 {
		return Refusal(fault.Denied.Errorf("this is another turn's channel; use gh wake in your own turn"))
	}
	var call Call
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxCallBytes)).Decode(&call)
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return Refusal(errTooLong)
	} else if err != nil {
		return Refusal(fault.Misused.Errorf("this is no call of a verb; use gh wake, which makes one"))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return Refusal(errEnded)
	case s.total == maxCalls:
		return Refusal(fmt.Errorf("a turn may use %d verbs, and this one has; end your turn", maxCalls))
	case s.calls[call.Verb] == maxCallsOfVerb:
		return Refusal(fmt.Errorf("a turn may use one verb %d times, and this one has; go on without it",
			maxCallsOfVerb))
	}
	// Only a prefix is kept, as the name is the agent's text.
	s.calls[call.Verb[:min(len(call.Verb), 32)]]++
	s.total++
	return s.handler(s.ctx, call)
}

var (
	errTooLong = fault.Misused.Errorf("a verb takes at most %d KiB; shorten the text", maxCallBytes>>10)
	errEnded   = errors.New("this turn's channel is closed, as the turn or its bridge has ended; end your turn")
)
