package githttp

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

var lfsIDPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

const (
	lfsAddressLife = time.Hour
	maxLFSBatch    = 100
)

type lfsObject struct {
	ID   string `json:"oid"`
	Size int
}

func lfsReply(status int, body wire.Fields) *wire.Reply {
	return wire.JSON(status, body).With("Content-Type", "application/vnd.git-lfs+json")
}

func lfsRefusal(status int, message string) *wire.Reply {
	return lfsReply(status, wire.Fields{"message": message})
}

// serveLFS answers the batch API of Git LFS, with the permissions that git has.
func serveLFS(req *wire.Request, repo *hub.Repository, endpoint string) *wire.Reply {
	req.Begin()
	defer req.End()
	var asked struct {
		Operation string
		Transfers []string
		Objects   []lfsObject
	}
	if req.Method != http.MethodPost || req.Decode(&asked) != nil {
		return lfsRefusal(http.StatusBadRequest, "Send JSON by POST.")
	}
	writes := asked.Operation != "download"
	switch {
	case req.Actor == nil && (writes || repo == nil):
		return lfsRefusal(http.StatusUnauthorized, "Requires authentication").With("LFS-Authenticate", challenge)
	case repo == nil:
		return lfsRefusal(http.StatusNotFound, "Not Found")
	case writes && repo.RoleOf(req.Actor) < hub.RoleWrite:
		return lfsRefusal(http.StatusForbidden, "You need Push access to upload Git LFS objects.")
	case endpoint == "locks/verify":
		return lfsReply(http.StatusOK, wire.Fields{"ours": []any{}, "theirs": []any{}})
	case writes && asked.Operation != "upload", len(asked.Transfers) > 0 && !slices.Contains(asked.Transfers, "basic"):
		return lfsRefusal(http.StatusUnprocessableEntity,
			"The operation is upload or download, and the transfer is basic.")
	case len(asked.Objects) > maxLFSBatch:
		return lfsRefusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("More than %d objects specified.", maxLFSBatch))
	}
	return lfsReply(http.StatusOK, wire.Fields{"objects": lists.Map(asked.Objects, func(object lfsObject) wire.Fields {
		return wire.Fields{"oid": object.ID, "size": object.Size}.
			With(offerTransfer(req, repo, asked.Operation, object))
	})})
}

// offerTransfer gives no action for an upload that is not needed.
func offerTransfer(req *wire.Request, repo *hub.Repository, operation string, object lfsObject) wire.Fields {
	refuse := func(code int, message string) wire.Fields {
		return wire.Fields{"error": wire.Fields{"code": code, "message": message}}
	}
	offer := func(method string, serve func(*wire.Request) *wire.Reply) wire.Fields {
		action := wire.Fields{"href": req.Sign(method, lfsAddressLife, serve)}
		return wire.Fields{"authenticated": true, "actions": wire.Fields{operation: action}}
	}
	switch data, stored := repo.LargeFiles[object.ID]; {
	case !lfsIDPattern.MatchString(object.ID) || object.Size < 0:
		return refuse(http.StatusUnprocessableEntity, "The object's id or size is invalid")
	case operation == "download" && !stored:
		return refuse(http.StatusNotFound, "Object does not exist on the server")
	case operation == "download":
		return offer(http.MethodGet, func(*wire.Request) *wire.Reply {
			return wire.NewReply(http.StatusOK, wire.OctetStream, data)
		})
	case stored:
		return nil
	}
	return offer(http.MethodPut, func(req *wire.Request) *wire.Reply {
		if len(req.Payload) != object.Size || fmt.Sprintf("%x", sha256.Sum256(req.Payload)) != object.ID {
			return wire.Text(http.StatusBadRequest, "The content does not match the object's id and size.")
		}
		repo.LargeFiles[object.ID] = req.Payload
		return wire.Text(http.StatusOK, "")
	})
}
