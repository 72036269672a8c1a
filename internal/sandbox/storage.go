package sandbox

import (
	"crypto/rand"
	"maps"
	"net/http"
	"time"
)

// storagePath stands for the other hosts to which GitHub sends a client for logs
// and large files. There the address is the permission.
const storagePath = "/_storage/"

type signedAddress struct {
	method  string
	expires time.Time
	serve   func(*request) *reply
}

func (h *hub) sign(method string, life time.Duration, serve func(*request) *reply) (url string) {
	now, path := h.now(), storagePath+rand.Text()
	maps.DeleteFunc(h.addresses, func(_ string, old signedAddress) bool { return now.After(old.expires) })
	h.addresses[path] = signedAddress{method, now.Add(life), serve}
	return h.url + path
}

func (s *Server) serveStorage(req *request) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	address, ok := s.addresses[req.URL.Path]
	if !ok || address.method != req.Method || s.now().After(address.expires) {
		return textReply(http.StatusForbidden, "The signature is wrong or has expired.")
	}
	return address.serve(req)
}
