package sandbox

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// restCall is one REST request, with what its path names looked up.
type restCall struct {
	*hub
	*request
	limits  *limiter
	storage *storage
	params  map[string]string
	repo    *repository // for {owner}/{repo}
	issue   *issue      // for {issue} or {pull}
}

// route is "METHOD /path" and its handler. In the path, R stands for
// /repos/{owner}/{repo}, and {name...} takes all that is left.
type route struct {
	pattern string
	needs   role
	handle  func(*restCall) (*reply, error)
}

var restRoutes = slices.Concat(accountRoutes, repositoryRoutes, commentRoutes, issueRoutes, relationRoutes,
	pullRoutes, planningRoutes, releaseRoutes, checkRoutes, workflowRoutes, actionRoutes)

// withBody hands a handler the request's JSON.
func withBody[T any](handle func(*restCall, T) (*reply, error)) func(*restCall) (*reply, error) {
	return func(c *restCall) (*reply, error) {
		var asked T
		if err := c.decode(&asked); err != nil {
			return nil, err
		}
		return handle(c, asked)
	}
}

func (r route) match(method string, segments []string) (params map[string]string, ok bool) {
	wantedMethod, path, _ := strings.Cut(r.pattern, " ")
	if wantedMethod != method {
		return nil, false
	}
	parts := strings.Split(strings.Replace(path, "R", "/repos/{owner}/{repo}", 1), "/")
	params = map[string]string{}
	for index, part := range parts {
		name := strings.Trim(part, "{.}")
		switch {
		case index >= len(segments):
			return nil, false
		case strings.HasSuffix(part, "...}"):
			params[name] = strings.Join(segments[index:], "/")
			return params, true
		case name != part:
			params[name] = segments[index]
		case part != segments[index]:
			return nil, false
		}
	}
	return params, len(parts) == len(segments)
}

func (s *Server) serveREST(req *request) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	quota, free := s.limits.primary(req.actor, resourceCore), req.URL.Path == "/rate_limit"
	if quota.remaining() == 0 && !free {
		return s.limits.stamp(errorReply(forbidden("%s", primaryLimitMessage(req.actor))), quota)
	}
	asked := demand{resourceCore, req.Method != http.MethodGet, req.Method == http.MethodPost}
	if refused := s.limits.throttle(req.actor, asked); refused != nil {
		return s.limits.stamp(refused, quota)
	}
	answer, err := (&restCall{hub: s.hub, request: req, limits: s.limits, storage: s.storage}).run()
	if err != nil {
		answer = errorReply(err)
	}
	if req.Method == http.MethodGet && answer.status == http.StatusOK {
		tagReply(answer, req.Header.Get("If-None-Match"))
	}
	if !free && (answer.status != http.StatusNotModified || req.actor == nil) {
		quota.used++
	}
	return s.limits.stamp(answer, quota)
}

func tagReply(answer *reply, known string) {
	tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(answer.body))
	answer.header.Set("ETag", tag)
	if known == tag {
		answer.status, answer.body = http.StatusNotModified, nil
	}
}

func (c *restCall) run() (*reply, error) {
	segments := strings.Split(c.URL.Path, "/")
	for _, r := range restRoutes {
		var ok bool
		if c.params, ok = r.match(c.Method, segments); !ok {
			continue
		}
		if c.version.lacksRoute(r.pattern) {
			return nil, errNotFound
		}
		if c.actor == nil && (c.Method != http.MethodGet || r.needs > roleRead) {
			return nil, errAnonymous
		}
		if err := c.lookUpPath(r.needs); err != nil {
			return nil, err
		}
		return r.handle(c)
	}
	return nil, notImplemented("%s %s", c.Method, c.URL.Path)
}

func (c *restCall) lookUpPath(needs role) error {
	if _, ok := c.params["repo"]; !ok {
		return nil
	}
	if c.repo = c.repository(c.actor, c.params["owner"]+"/"+c.params["repo"]); c.repo == nil {
		return errNotFound
	}
	for _, name := range []string{"issue", "pull"} {
		if _, ok := c.params[name]; ok {
			c.issue = c.repo.byNumber[int(c.id(name))]
			if c.issue == nil || name == "pull" && isIssue(c.issue) {
				return errNotFound
			}
		}
	}
	return c.repo.require(c.actor, needs)
}

// id is a number in the path, or zero, which nothing has.
func (c *restCall) id(name string) int64 {
	id, _ := strconv.ParseInt(c.params[name], 10, 64)
	return id
}

func (c *restCall) act() act { return c.by(c.actor) }

func (c *restCall) option(name string) string { return c.URL.Query().Get(name) }

// choice is a query parameter with fixed values, the first being the default.
func (c *restCall) choice(name string, allowed ...string) (string, error) {
	value := cmp.Or(c.option(name), allowed[0])
	if !slices.Contains(allowed, value) {
		return "", unprocessable("%s must be one of %s", name, strings.Join(allowed, ", "))
	}
	return value, nil
}

func parseTimeParameter(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return t, unprocessable("The %s parameter needs to be in ISO 8601 format: YYYY-MM-DDTHH:MM:SSZ", name)
	}
	return t, nil
}

func found(value any) (*reply, error)   { return jsonReply(http.StatusOK, value), nil }
func created(value any) (*reply, error) { return jsonReply(http.StatusCreated, value), nil }

func (c *restCall) pageSize() int {
	if size, _ := strconv.Atoi(c.option("per_page")); size > 0 {
		return min(size, maxPageSize)
	}
	return 30
}

// link points at this list again, with one parameter changed.
func (c *restCall) link(relation, parameter, value string) string {
	query := c.URL.Query()
	query.Set(parameter, value)
	return fmt.Sprintf(`<http://%s%s?%s>; rel="%s"`, c.Host, c.URL.EscapedPath(), query.Encode(), relation)
}

// listed answers with one numbered page of all.
func listed[T, JSON any](c *restCall, all []T, render func(T) JSON) (*reply, error) {
	size := c.pageSize()
	last := max(1, (len(all)+size-1)/size)
	number, _ := strconv.Atoi(c.option("page"))
	number = min(max(1, number), last+1)
	start := min((number-1)*size, len(all))
	answer := jsonReply(http.StatusOK, convert(all[start:min(start+size, len(all))], render))
	var links []string
	if number < last {
		links = append(links, c.link("next", "page", strconv.Itoa(number+1)),
			c.link("last", "page", strconv.Itoa(last)))
	}
	if number > 1 {
		links = append(links, c.link("prev", "page", strconv.Itoa(number-1)), c.link("first", "page", "1"))
	}
	if links != nil {
		answer.header.Set("Link", strings.Join(links, ", "))
	}
	return answer, nil
}

func nullTime(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}

func nullText(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (c *restCall) apiURL(r *repository, format string, args ...any) string {
	return "http://" + strings.Replace(c.Host, "uploads.", "api.", 1) + "/repos/" + r.fullName() +
		fmt.Sprintf(format, args...)
}
