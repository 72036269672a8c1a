package sandbox

import (
	"crypto/rand"
	"maps"
	"net/http"
	"time"
)

const storagePath = "/_storage/"

// storage stands for the other hosts to which GitHub sends a client for logs
// and large files. There the address is the permission. The server's mutex guards it.
type storage struct {
	clock     *clock
	url       string
	addresses map[string]signedAddress
}

type signedAddress struct {
	method  string
	expires time.Time
	serve   func(*request) *reply
}

func (s *storage) sign(method string, life time.Duration, serve func(*request) *reply) (url string) {
	now, path := s.clock.now(), storagePath+rand.Text()
	maps.DeleteFunc(s.addresses, func(_ string, old signedAddress) bool { return now.After(old.expires) })
	s.addresses[path] = signedAddress{method, now.Add(life), serve}
	return s.url + path
}

func (s *Server) serveStorage(req *request) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	address, ok := s.storage.addresses[req.URL.Path]
	if !ok || address.method != req.Method || s.clock.now().After(address.expires) {
		return textReply(http.StatusForbidden, "The signature is wrong or has expired.")
	}
	return address.serve(req)
}
