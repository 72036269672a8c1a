// Package githttp serves the sandbox's repositories to git and Git LFS, and holds a push to their rules.
package githttp

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/wire"
)

var pathPattern = regexp.MustCompile(
	`^/([^/]+/[^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack|info/lfs/(objects/batch|locks/verify))$`)

const (
	receivePack = "git-receive-pack"
	challenge   = `Basic realm="GitHub"`
)

// Serve answers git and Git LFS, and gives nil for any other path. It holds the lock only around the hub, so that
// racing pushes meet in git itself.
func Serve(req *wire.Request) *wire.Reply {
	match := pathPattern.FindStringSubmatch(req.URL.Path)
	if match == nil {
		return nil
	}
	req.Begin()
	repo, endpoint := req.Repository(match[1]), match[2]
	req.End()
	service, method := endpoint, http.MethodPost
	if endpoint == "info/refs" {
		service, method = req.URL.Query().Get("service"), http.MethodGet
	}
	pushing := service == receivePack
	switch {
	case match[3] != "":
		return serveLFS(req, repo, match[3])
	case req.Actor == nil && (pushing || repo == nil):
		return wire.Text(http.StatusUnauthorized, "Authentication is required.").With("WWW-Authenticate", challenge)
	case repo == nil:
		return wire.Text(http.StatusNotFound, "Repository not found.")
	case pushing && repo.RoleOf(req.Actor) < hub.RoleWrite:
		return wire.Text(http.StatusForbidden,
			fmt.Sprintf("Permission to %s.git denied to %s.", repo.FullName, req.Actor.RESTLogin()))
	case !pushing && service != "git-upload-pack":
		return wire.Text(http.StatusForbidden, "Please upgrade your git client.")
	case req.Method != method:
		return wire.Text(http.StatusMethodNotAllowed, "Method not allowed.")
	case method == http.MethodPost && req.Header.Get("Content-Type") != "application/x-"+service+"-request":
		return wire.Text(http.StatusUnsupportedMediaType, "Unsupported media type.")
	case endpoint == receivePack:
		return receivePush(req, repo)
	}
	return runService(req, repo, service, false)
}

// runService speaks git's smart protocol, which is the only one that GitHub serves. It calls the service itself, as
// git http-backend would start two more processes for each request.
func runService(req *wire.Request, repo *hub.Repository, service string, denyForce bool) *wire.Reply {
	protocol, kind, greeting := req.Header.Get("Git-Protocol"), "result", ""
	args := []string{"-c", "receive.autogc=false", "-c", "receive.hideRefs=refs/pull", "-c", "core.fsync=none",
		"-c", "uploadpack.allowAnySHA1InWant=true", "-c", "uploadpack.allowFilter=true",
		"-c", fmt.Sprint("receive.denyNonFastForwards=", denyForce), strings.TrimPrefix(service, "git-"),
		"--stateless-rpc", repo.Git.Dir}
	if req.Method == http.MethodGet {
		args, kind = append(args, "--advertise-refs"), "advertisement"
		if service == receivePack || !strings.Contains(protocol, "version=2") {
			greeting = packet("# service="+service+"\n") + flushPacket
		}
	}
	out, err := repo.Git.With(req.Payload, "GIT_PROTOCOL="+protocol).Raw(args...)
	if err != nil && out == "" { // else git has told the client itself
		return wire.Text(http.StatusInternalServerError, err.Error())
	}
	return wire.NewReply(http.StatusOK, "application/x-"+service+"-"+kind, []byte(greeting+out)).
		With("Cache-Control", "no-cache, max-age=0, must-revalidate")
}

// packets splits git's pkt-line framing up to the first flush, and returns what follows that too.
func packets(data string) (lines []string, rest string) {
	for len(data) >= 4 {
		size, err := strconv.ParseUint(data[:4], 16, 16)
		if err != nil || size < 4 || int(size) > len(data) {
			break
		}
		lines, data = append(lines, data[4:size]), data[size:]
	}
	return lines, strings.TrimPrefix(data, flushPacket)
}

const flushPacket = "0000"

func packet(line string) string { return fmt.Sprintf("%04x%s", len(line)+4, line) }
