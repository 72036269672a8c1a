// Package githttp serves the sandbox's repositories to git and Git LFS, and holds a push to their rules.
package githttp

import (
	"bufio"
	"cmp"
	"fmt"
	"net/http"
	"net/textproto"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/sandbox/gitrepo"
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
	pushing := endpoint == receivePack || req.URL.Query().Get("service") == receivePack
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
	case endpoint == receivePack:
		return receivePush(req, repo)
	}
	return runBackend(req, repo, endpoint, false)
}

// runBackend hands the request to git http-backend, in the way of CGI. It does not use net/http/cgi,
// because the body has been read and unpacked, and the answer must wait for a fault to replace it.
func runBackend(req *wire.Request, repo *hub.Repository, endpoint string, denyForce bool) *wire.Reply {
	out, runErr := gitrepo.Repo{}.With(req.Payload,
		"PATH_TRANSLATED="+filepath.ToSlash(repo.Git.Dir)+"/"+endpoint,
		"GIT_HTTP_EXPORT_ALL=1",
		"GIT_PROTOCOL="+req.Header.Get("Git-Protocol"),
		"REQUEST_METHOD="+req.Method,
		"QUERY_STRING="+req.URL.RawQuery,
		"CONTENT_TYPE="+req.Header.Get("Content-Type"),
		"CONTENT_LENGTH="+strconv.Itoa(len(req.Payload)),
	).Raw("-c", "http.receivepack=true", "-c", "receive.autogc=false", "-c", "receive.hideRefs=refs/pull",
		"-c", "uploadpack.allowAnySHA1InWant=true", "-c", "uploadpack.allowFilter=true", "-c", "core.fsync=none",
		"-c", fmt.Sprint("receive.denyNonFastForwards=", denyForce), "http-backend")
	header, err := textproto.NewReader(bufio.NewReader(strings.NewReader(out))).ReadMIMEHeader()
	if err != nil {
		return wire.Text(http.StatusInternalServerError, fmt.Sprintf("git http-backend gave no answer: %v", runErr))
	}
	code, _, _ := strings.Cut(header.Get("Status"), " ")
	status, _ := strconv.Atoi(code)
	header.Del("Status")
	_, body, _ := strings.Cut(out, "\r\n\r\n")
	return &wire.Reply{Status: cmp.Or(status, http.StatusOK), Header: http.Header(header), Body: []byte(body)}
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
