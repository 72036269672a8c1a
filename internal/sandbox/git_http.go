package sandbox

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var gitPathPattern = regexp.MustCompile(`^/([^/]+/[^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack)$`)

const receivePack = "git-receive-pack"

// serveGit holds the lock only around the hub, so that racing pushes meet in
// git itself.
func (s *Server) serveGit(req *request, fullName, endpoint string) *reply {
	s.mu.Lock()
	repo := s.hub.repository(req.actor, fullName)
	s.mu.Unlock()
	pushing := endpoint == receivePack || req.URL.Query().Get("service") == receivePack
	switch {
	case req.actor == nil && (pushing || repo == nil):
		challenge := textReply(http.StatusUnauthorized, "Authentication is required.")
		challenge.header.Set("WWW-Authenticate", `Basic realm="GitHub"`)
		return challenge
	case repo == nil:
		return textReply(http.StatusNotFound, "Repository not found.")
	case pushing && repo.roleOf(req.actor) < roleWrite:
		return textReply(http.StatusForbidden,
			fmt.Sprintf("Permission to %s.git denied to %s.", repo.fullName(), req.actor.restLogin()))
	case endpoint == receivePack:
		return s.receivePush(req, repo)
	}
	return runBackend(req, repo, endpoint)
}

// runBackend hands the request to git http-backend. Settings are key=value.
func runBackend(req *request, repo *repository, endpoint string, settings ...string) *reply {
	call := gitCall{stdin: req.body, env: []string{
		"GIT_PROJECT_ROOT=" + filepath.Dir(string(repo.git)),
		"PATH_INFO=/" + filepath.Base(string(repo.git)) + "/" + endpoint,
		"GIT_HTTP_EXPORT_ALL=1",
		"GIT_PROTOCOL=" + req.Header.Get("Git-Protocol"),
		"REQUEST_METHOD=" + req.Method,
		"QUERY_STRING=" + req.URL.RawQuery,
		"CONTENT_TYPE=" + req.Header.Get("Content-Type"),
		"CONTENT_LENGTH=" + strconv.Itoa(len(req.body)),
	}}
	for _, setting := range append(settings, "http.receivepack=true", "receive.autogc=false",
		"receive.hideRefs=refs/pull",
		"uploadpack.allowAnySHA1InWant=true", "uploadpack.allowFilter=true", "core.fsync=none") {
		call.args = append(call.args, "-c", setting)
	}
	call.args = append(call.args, "http-backend")
	out, runErr := call.run()
	output := bufio.NewReader(bytes.NewReader(out))
	header, err := textproto.NewReader(output).ReadMIMEHeader()
	if err != nil {
		return textReply(http.StatusInternalServerError, fmt.Sprintf("git http-backend gave no answer: %v", runErr))
	}
	answer := &reply{status: http.StatusOK, header: http.Header(header)}
	code, _, _ := strings.Cut(header.Get("Status"), " ")
	if status, err := strconv.Atoi(code); err == nil {
		answer.status = status
	}
	header.Del("Status")
	answer.body, _ = io.ReadAll(output) // Reading from memory cannot fail.
	return answer
}

// packets splits git's pkt-line framing, up to the first flush.
func packets(data []byte) []string {
	var lines []string
	for len(data) >= 4 {
		size, err := strconv.ParseUint(string(data[:4]), 16, 16)
		if err != nil || size < 4 || int(size) > len(data) {
			break
		}
		lines, data = append(lines, string(data[4:size])), data[size:]
	}
	return lines
}

const flushPacket = "0000"

func packet(line string) string { return fmt.Sprintf("%04x%s", len(line)+4, line) }
