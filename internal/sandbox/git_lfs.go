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

type lfsObject struct {
	ID   string `json:"oid"`
	Size int
}

func lfsReply(status int, body fields) *reply {
	return jsonReply(status, body).with("Content-Type", "application/vnd.git-lfs+json")
}

func lfsRefusal(status int, message string) *reply {
	return lfsReply(status, fields{"message": message})
}

// serveLFS answers the batch API of Git LFS, with the permissions that git has.
func (s *Server) serveLFS(req *request, fullName, endpoint string) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	var asked struct {
		Operation string
		Transfers []string
		Objects   []lfsObject
	}
	if req.Method != http.MethodPost || req.decode(&asked) != nil {
		return lfsRefusal(http.StatusBadRequest, "Send JSON by POST.")
	}
	repo, writes := s.by(req.sender).repository(fullName), asked.Operation != "download"
	switch {
	case req.sender == nil && (writes || repo == nil):
		return lfsRefusal(http.StatusUnauthorized, "Requires authentication").with("LFS-Authenticate", challenge)
	case repo == nil:
		return lfsRefusal(http.StatusNotFound, "Not Found")
	case writes && repo.roleOf(req.sender) < roleWrite:
		return lfsRefusal(http.StatusForbidden, "You need Push access to upload Git LFS objects.")
	case endpoint == "locks/verify":
		return lfsReply(http.StatusOK, fields{"ours": []any{}, "theirs": []any{}})
	case writes && asked.Operation != "upload", len(asked.Transfers) > 0 && !slices.Contains(asked.Transfers, "basic"):
		return lfsRefusal(http.StatusUnprocessableEntity,
			"The operation is upload or download, and the transfer is basic.")
	case len(asked.Objects) > maxLFSBatch:
		return lfsRefusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("More than %d objects specified.", maxLFSBatch))
	}
	return lfsReply(http.StatusOK, fields{"objects": convert(asked.Objects, func(object lfsObject) fields {
		return fields{"oid": object.ID, "size": object.Size}.with(s.offerTransfer(repo, asked.Operation, object))
	})})
}

// offerTransfer gives no action for an upload that is not needed.
func (s *Server) offerTransfer(repo *repository, operation string, object lfsObject) fields {
	refuse := func(code int, message string) fields {
		return fields{"error": fields{"code": code, "message": message}}
	}
	offer := func(method string, serve func(*request) *reply) fields {
		action := fields{"href": s.sign(method, lfsAddressLife, serve)}
		return fields{"authenticated": true, "actions": fields{operation: action}}
	}
	switch data, stored := repo.largeFiles[object.ID]; {
	case !lfsIDPattern.MatchString(object.ID) || object.Size < 0:
		return refuse(http.StatusUnprocessableEntity, "The object's id or size is invalid")
	case operation == "download" && !stored:
		return refuse(http.StatusNotFound, "Object does not exist on the server")
	case operation == "download":
		return offer(http.MethodGet, func(*request) *reply { return newReply(http.StatusOK, octetStream, data) })
	case stored:
		return nil
	}
	return offer(http.MethodPut, func(req *request) *reply {
		if len(req.body) != object.Size || fmt.Sprintf("%x", sha256.Sum256(req.body)) != object.ID {
			return textReply(http.StatusBadRequest, "The content does not match the object's id and size.")
		}
		repo.largeFiles[object.ID] = req.body
		return textReply(http.StatusOK, "")
	})
}
