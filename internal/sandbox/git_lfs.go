package sandbox

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"
)

var (
	lfsPathPattern = regexp.MustCompile(`^/([^/]+/[^/]+?)(?:\.git)?/info/lfs/(objects/batch|locks/verify)$`)
	lfsIDPattern   = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

const (
	lfsAddressLife = time.Hour
	maxLFSBatch    = 100
)

type lfsBatch struct {
	Operation string      `json:"operation,omitempty"`
	Transfers []string    `json:"transfers,omitempty"`
	Objects   []lfsObject `json:"objects"`
}

type lfsObject struct {
	ID            string               `json:"oid"`
	Size          int                  `json:"size"`
	Authenticated bool                 `json:"authenticated,omitempty"`
	Actions       map[string]lfsAction `json:"actions,omitempty"`
	Error         *lfsError            `json:"error,omitempty"`
}

type lfsAction struct {
	Address string `json:"href"`
}

type lfsError struct {
	Code    int    `json:"code,omitempty"`
	Message string `json:"message"`
}

func lfsReply(status int, value any) *reply {
	answer := jsonReply(status, value)
	answer.header.Set("Content-Type", "application/vnd.git-lfs+json")
	return answer
}

func lfsRefusal(status int, message string) *reply {
	return lfsReply(status, lfsError{Message: message})
}

// serveLFS answers the batch API of Git LFS, with the permissions that git has.
func (s *Server) serveLFS(req *request, fullName, endpoint string) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	var asked lfsBatch
	if req.Method != http.MethodPost || req.decode(&asked) != nil {
		return lfsRefusal(http.StatusBadRequest, "Send JSON by POST.")
	}
	repo, writes := s.hub.repository(req.actor, fullName), asked.Operation != "download"
	switch {
	case req.actor == nil && (writes || repo == nil):
		challenge := lfsRefusal(http.StatusUnauthorized, "Requires authentication")
		challenge.header.Set("LFS-Authenticate", `Basic realm="GitHub"`)
		return challenge
	case repo == nil:
		return lfsRefusal(http.StatusNotFound, "Not Found")
	case writes && repo.roleOf(req.actor) < roleWrite:
		return lfsRefusal(http.StatusForbidden, "You need Push access to upload Git LFS objects.")
	case endpoint == "locks/verify":
		return lfsReply(http.StatusOK, map[string][]struct{}{"ours": {}, "theirs": {}})
	case writes && asked.Operation != "upload", len(asked.Transfers) > 0 && !slices.Contains(asked.Transfers, "basic"):
		return lfsRefusal(http.StatusUnprocessableEntity,
			"The operation is upload or download, and the transfer is basic.")
	case len(asked.Objects) > maxLFSBatch:
		return lfsRefusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("More than %d objects specified.", maxLFSBatch))
	}
	return lfsReply(http.StatusOK, lfsBatch{Objects: convert(asked.Objects, func(object lfsObject) lfsObject {
		return s.offerTransfer(repo, asked.Operation, lfsObject{ID: object.ID, Size: object.Size})
	})})
}

// offerTransfer gives no action for an upload that is not needed.
func (s *Server) offerTransfer(repo *repository, operation string, object lfsObject) lfsObject {
	offer := func(method string, serve func(*request) *reply) {
		object.Authenticated = true
		object.Actions = map[string]lfsAction{operation: {s.storage.sign(method, lfsAddressLife, serve)}}
	}
	switch data, stored := repo.largeFiles[object.ID]; {
	case !lfsIDPattern.MatchString(object.ID) || object.Size < 0:
		object.Error = &lfsError{http.StatusUnprocessableEntity, "The object's id or size is invalid"}
	case operation == "download" && !stored:
		object.Error = &lfsError{http.StatusNotFound, "Object does not exist on the server"}
	case operation == "download":
		offer(http.MethodGet, func(*request) *reply {
			return &reply{http.StatusOK, http.Header{"Content-Type": {"application/octet-stream"}}, data}
		})
	case !stored:
		offer(http.MethodPut, func(req *request) *reply {
			if len(req.body) != object.Size || fmt.Sprintf("%x", sha256.Sum256(req.body)) != object.ID {
				return textReply(http.StatusBadRequest, "The content does not match the object's id and size.")
			}
			repo.largeFiles[object.ID] = req.body
			return textReply(http.StatusOK, "")
		})
	}
	return object
}
