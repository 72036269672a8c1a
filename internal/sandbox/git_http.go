package sandbox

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
)

var gitPathPattern = regexp.MustCompile(`^/([^/]+/[^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack)$`)

const (
	receivePack = "git-receive-pack"
	challenge   = `Basic realm="GitHub"`
)

// serveGit holds the lock only around the hub, so that racing pushes meet in
// git itself.
func (s *Server) serveGit(req *request, fullName, endpoint string) *reply {
	s.mu.Lock()
	repo := s.by(req.sender).repository(fullName)
	s.mu.Unlock()
	pushing := endpoint == receivePack || req.URL.Query().Get("service") == receivePack
	switch {
	case req.sender == nil && (pushing || repo == nil):
		return textReply(http.StatusUnauthorized, "Authentication is required.").with("WWW-Authenticate", challenge)
	case repo == nil:
		return textReply(http.StatusNotFound, "Repository not found.")
	case pushing && repo.roleOf(req.sender) < roleWrite:
		return textReply(http.StatusForbidden,
			fmt.Sprintf("Permission to %s.git denied to %s.", repo.fullName, req.sender.restLogin()))
	case endpoint == receivePack:
		return s.receivePush(req, repo)
	}
	return runBackend(req, repo, endpoint, false)
}

// runBackend hands the request to git http-backend, in the way of CGI. It does not use net/http/cgi,
// because the body has been read and unpacked, and the answer must wait for a fault to replace it.
func runBackend(req *request, repo *repository, endpoint string, denyForce bool) *reply {
	out, runErr := gitRepo{}.with(req.body,
		"PATH_TRANSLATED="+filepath.ToSlash(repo.git.dir)+"/"+endpoint,
		"GIT_HTTP_EXPORT_ALL=1",
		"GIT_PROTOCOL="+req.Header.Get("Git-Protocol"),
		"REQUEST_METHOD="+req.Method,
		"QUERY_STRING="+req.URL.RawQuery,
		"CONTENT_TYPE="+req.Header.Get("Content-Type"),
		"CONTENT_LENGTH="+strconv.Itoa(len(req.body)),
	).raw("-c", "http.receivepack=true", "-c", "receive.autogc=false", "-c", "receive.hideRefs=refs/pull",
		"-c", "uploadpack.allowAnySHA1InWant=true", "-c", "uploadpack.allowFilter=true", "-c", "core.fsync=none",
		"-c", fmt.Sprint("receive.denyNonFastForwards=", denyForce), "http-backend")
	header, err := textproto.NewReader(bufio.NewReader(strings.NewReader(out))).ReadMIMEHeader()
	if err != nil {
		return textReply(http.StatusInternalServerError, fmt.Sprintf("git http-backend gave no answer: %v", runErr))
	}
	code, _, _ := strings.Cut(header.Get("Status"), " ")
	status, _ := strconv.Atoi(code)
	header.Del("Status")
	_, body, _ := strings.Cut(out, "\r\n\r\n")
	return &reply{cmp.Or(status, http.StatusOK), http.Header(header), []byte(body)}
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
