package sandbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// restCall is one REST request, with what its path names looked up.
type restCall struct {
	act
	*request
	parameters
	query     url.Values
	params    map[string]string
	repo      *repository // for {owner}/{repo}
	issue     *issue      // for {issue} or {pull}
	comment   *comment    // for {comment}, and so on
	release   *release
	milestone *milestone
	workflow  *Workflow
}

// A handler answers with an error, with a *reply, or with a value to send as JSON. Nil fields mean "Not Found".
type handler = func(*restCall) any

// route is "METHOD /path" and its handler. In the path, R stands for
// /repos/{owner}/{repo}, and {name...} takes all that is left.
type route struct {
	pattern string
	needs   role
	handle  handler
}

// The first route that matches wins. http.ServeMux would refuse GitHub's paths as ambiguous.
var restRoutes = slices.Concat(accountRoutes, repositoryRoutes, commentRoutes, issueRoutes, relationRoutes,
	pullRoutes, planningRoutes, releaseRoutes, checkRoutes, workflowRoutes, actionRoutes)

// withBody hands a handler the request's JSON.
func withBody[T any](handle func(*restCall, T) any) handler {
	return func(c *restCall) any {
		var asked T
		if err := c.decode(&asked); err != nil {
			return err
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
	quota, free := s.limits.primary(req.sender, resourceCore), req.URL.Path == "/rate_limit"
	if quota.remaining() == 0 && !free {
		return s.limits.stamp(errorReply(forbidden("%s", primaryLimitMessage(req.sender))), quota)
	}
	reads := req.Method == http.MethodGet
	if refused := s.limits.throttle(req.sender, resourceCore, !reads, req.Method == http.MethodPost); refused != nil {
		return s.limits.stamp(refused, quota)
	}
	call := restCall{act: s.by(req.sender), request: req, query: req.URL.Query()}
	answer := restReply(call.run())
	if reads && answer.status == http.StatusOK {
		tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(answer.body))
		if answer.with("ETag", tag); req.Header.Get("If-None-Match") == tag {
			answer.status, answer.body = http.StatusNotModified, nil
		}
	}
	if !free && (answer.status != http.StatusNotModified || req.sender == nil) {
		quota.used++
	}
	return s.limits.stamp(answer, quota)
}

func restReply(result any) *reply {
	switch result := result.(type) {
	case error:
		return errorReply(result)
	case *reply:
		return result
	case fields:
		if result == nil {
			return errorReply(errNotFound)
		}
	}
	return jsonReply(http.StatusOK, result)
}

func (c *restCall) run() any {
	segments := strings.Split(c.URL.Path, "/")
	for _, r := range restRoutes {
		var ok bool
		if c.params, ok = r.match(c.Method, segments); !ok {
			continue
		}
		if c.version.lacksRoute(r.pattern) {
			return errNotFound
		}
		if c.actor == nil && (c.Method != http.MethodGet || r.needs > roleRead) {
			return errAnonymous
		}
		if err := c.lookUpPath(r.needs); err != nil {
			return err
		}
		result := r.handle(c)
		return errorOr(c.mistake, result)
	}
	return notImplemented("%s %s", c.Method, c.URL.Path)
}

func (c *restCall) lookUpPath(needs role) error {
	if !c.names("repo") {
		return nil
	}
	if c.repo = c.repository(c.params["owner"] + "/" + c.params["repo"]); c.repo == nil {
		return errNotFound
	}
	if c.names("issue") || c.names("pull") {
		c.issue = c.repo.byNumber[int(c.id("issue")+c.id("pull"))]
		if c.issue == nil || c.names("pull") && isIssue(c.issue) {
			return errNotFound
		}
	}
	if err := c.repo.require(c.actor, needs); err != nil {
		return err
	}
	switch {
	case c.names("comment"):
		c.comment = withID(c.repo.comments, c.id("comment"))
	case c.names("release"):
		c.release = withID(visible(c.act, c.repo.releases), c.id("release"))
	case c.names("milestone"):
		c.milestone = c.repo.milestone(int(c.id("milestone")))
	case c.names("workflow"):
		c.workflow = c.repo.workflow(c.params["workflow"])
	default:
		return nil
	}
	if c.comment == nil && c.release == nil && c.milestone == nil && c.workflow == nil {
		return errNotFound
	}
	return nil
}

// names reports whether the route's path has the parameter.
func (c *restCall) names(parameter string) bool {
	_, ok := c.params[parameter]
	return ok
}

// id is a number in the path, or zero, which nothing has.
func (c *restCall) id(name string) int64 {
	id, _ := strconv.ParseInt(c.params[name], 10, 64)
	return id
}

func (c *restCall) option(name string) string { return c.query.Get(name) }

// choice is a query parameter with fixed values, the first being the default.
func (c *restCall) choice(name string, allowed ...string) string {
	value := cmp.Or(c.option(name), allowed[0])
	if slices.Contains(allowed, value) {
		return value
	}
	c.reject(unprocessable("%s must be one of %s", name, strings.Join(allowed, ", ")))
	return allowed[0]
}

func created(value any) *reply { return jsonReply(http.StatusCreated, value) }

// json adds the two ids to what REST shows of an entity.
func (e *entity) json(shown fields) fields {
	return shown.with(fields{"id": e.id, "node_id": e.nodeID})
}

// postJSON adds what issues, comments and reviews have in common.
func (c *restCall) postJSON(p *post, shown fields) fields {
	return p.json(fields{
		"body": p.body, "user": c.userJSON(p.author), "author_association": p.repo.association(p.author),
		"html_url": p.url,
	}).with(shown)
}

func (c *restCall) pageSize() int {
	if size, _ := strconv.Atoi(c.option("per_page")); size > 0 {
		return min(size, maxPageSize)
	}
	return 30
}

// link points at this list again, with one parameter changed.
func (c *restCall) link(relation, parameter string, value any) string {
	query := c.URL.Query()
	query.Set(parameter, fmt.Sprint(value))
	return fmt.Sprintf(`<http://%s%s?%s>; rel="%s"`, c.Host, c.URL.EscapedPath(), query.Encode(), relation)
}

// listed answers with one numbered page of all.
func listed[T, JSON any](c *restCall, all []T, render func(T) JSON) *reply {
	size := c.pageSize()
	last := max(1, (len(all)+size-1)/size)
	number, _ := strconv.Atoi(c.option("page"))
	number = min(max(1, number), last+1)
	start := min((number-1)*size, len(all))
	answer := jsonReply(http.StatusOK, convert(all[start:min(start+size, len(all))], render))
	var links []string
	if number < last {
		links = append(links, c.link("next", "page", number+1), c.link("last", "page", last))
	}
	if number > 1 {
		links = append(links, c.link("prev", "page", number-1), c.link("first", "page", 1))
	}
	return answer.with("Link", strings.Join(links, ", "))
}

// counted puts a page under key, beside the length of the whole list.
func counted(c *restCall, key string, all []fields) any {
	page := listed(c, all, itself)
	var err error
	page.body, err = json.Marshal(fields{"total_count": len(all), key: json.RawMessage(page.body)})
	return errorOr(err, page)
}

func (c *restCall) apiURL(r *repository, format string, args ...any) string {
	return "http://" + strings.Replace(c.Host, "uploads.", "api.", 1) + "/repos/" + r.fullName +
		fmt.Sprintf(format, args...)
}
