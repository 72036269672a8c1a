// Package rest is the sandbox's REST API. Each file has the routes of one subject, with their handlers and JSON.
package rest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

type fields = wire.Fields

// call is one REST request, with what its path names looked up.
type call struct {
	*wire.Request
	wire.Parameters
	params    map[string]string
	repo      *hub.Repository // for {repo}
	issue     *hub.Issue      // for {issue} or {pull}
	pull      *hub.Pull
	comment   *hub.Comment // for {comment}, and so on
	release   *hub.Release
	milestone *hub.Milestone
	workflow  *worldfile.Workflow
}

// A handler answers with an error, with a *wire.Reply, or with a value to send as JSON. Nil fields mean "Not Found".
type handler = func(*call) any

// routes hold handlers by the role that they need, and then by "METHOD /path". In the path, R stands for
// /repos/{repo}, {repo} is an owner and a name, and {name...} takes all that is left.
type routes map[hub.Role]map[string]handler

type route struct {
	pattern *regexp.Regexp
	needs   hub.Role
	handle  handler
}

// table is tried in order, with a fixed word before a {name}. http.ServeMux would refuse GitHub's paths as ambiguous.
var table = sync.OnceValue(func() (all []route) {
	const repoPattern = "(?P<repo>[^/]*/[^/]*)"
	toRegexp := strings.NewReplacer(" R", " /repos/"+repoPattern, "{repo}", repoPattern,
		"{", "(?P<", "}", ">[^/]*)", "...}", ">.*)")
	for _, group := range []routes{
		accountRoutes, repositoryRoutes, commentRoutes, issueRoutes, relationRoutes, pullRoutes, planningRoutes,
		releaseRoutes, checkRoutes, actionRoutes, renameRoutes,
	} {
		for needs, handlers := range group {
			for pattern, handle := range handlers {
				all = append(all, route{regexp.MustCompile("(?s)^" + toRegexp.Replace(pattern) + "$"), needs, handle})
			}
		}
	}
	slices.SortFunc(all, func(a, b route) int { return strings.Compare(b.pattern.String(), a.pattern.String()) })
	return all
})

// Serve answers a request within its sender's limits.
func Serve(req *wire.Request) *wire.Reply {
	req.Begin()
	defer req.End()
	quota := req.Quota(wire.ResourceCore)
	return req.Stamp(charge(req, quota), quota)
}

// withBody hands a handler the request's JSON.
func withBody[T any](handle func(*call, T) any) handler {
	return func(c *call) any {
		var asked T
		if err := c.Decode(&asked); err != nil {
			return err
		}
		return handle(c, asked)
	}
}

func charge(req *wire.Request, quota *wire.Window) *wire.Reply {
	reads, free := req.Method == http.MethodGet, req.URL.Path == "/rate_limit"
	if quota.Remaining() == 0 && !free {
		return wire.Error(http.StatusForbidden, req.QuotaMessage())
	}
	if refused := req.Throttle(wire.ResourceCore, !reads, req.Method == http.MethodPost); refused != nil {
		return refused
	}
	answer := wire.ToReply(run(req))
	if reads && answer.Status == http.StatusOK {
		tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(answer.Body))
		if answer.With("ETag", tag); req.Header.Get("If-None-Match") == tag {
			answer.Status, answer.Body = http.StatusNotModified, nil
		}
	}
	if !free && (answer.Status != http.StatusNotModified || req.Actor == nil) {
		quota.Used++
	}
	return answer
}

func run(req *wire.Request) any {
	line := req.Method + " " + req.URL.Path
	r := lists.Find(table(), func(r route) bool { return r.pattern.MatchString(line) })
	switch {
	case r.handle == nil:
		return hub.NotImplemented("%s", line)
	case r.isNewerThan(req.Version):
		return hub.ErrNotFound
	case req.Actor == nil && (req.Method != http.MethodGet || r.needs > hub.RoleRead):
		return hub.ErrAnonymous
	}
	c := &call{Request: req, params: map[string]string{}}
	for index, value := range r.pattern.FindStringSubmatch(line) {
		c.params[r.pattern.SubexpNames()[index]] = value
	}
	if name, inRepo := c.params["repo"]; inRepo {
		if c.repo = c.Repository(name); c.repo == nil {
			return hub.ErrNotFound
		} else if !c.repo.IsCalled(name) {
			return c.redirect(name)
		} else if err := c.lookUpPath(r.needs); err != nil {
			return err
		}
	}
	result := r.handle(c)
	return wire.ErrorOr(c.Mistake, result)
}

func (r route) isNewerThan(v worldfile.Version) bool {
	path := r.pattern.String()
	return strings.Contains(path, "/dependencies/") && v.Before(dependenciesSince) ||
		(strings.Contains(path, "/sub_issue") || strings.Contains(path, "/parent")) && v.Before(subIssuesSince)
}

// lookUpPath finds what the path names in the repository, and checks the sender's role.
func (c *call) lookUpPath(needs hub.Role) error {
	if c.repo.PullsOff && strings.HasPrefix(c.URL.Path, "/repos/"+c.params["repo"]+"/pulls") {
		return hub.ErrNotFound
	}
	if c.inPath("issue") || c.inPath("pull") {
		c.issue = c.repo.ByNumber[int(c.id("issue")+c.id("pull"))]
		if c.issue == nil || c.inPath("pull") && hub.IsIssue(c.issue) {
			return hub.ErrNotFound
		}
		c.pull = c.issue.Pull
	}
	if err := c.repo.Require(c.Actor, needs); err != nil {
		return err
	}
	switch {
	case c.inPath("comment"):
		c.comment = hub.WithID(c.repo.Comments, c.id("comment"))
	case c.inPath("release"):
		c.release = hub.WithID(hub.Visible(c.Act, c.repo.Releases), c.id("release"))
	case c.inPath("milestone"):
		c.milestone = c.repo.Milestone(int(c.id("milestone")))
	case c.inPath("workflow"):
		c.workflow = c.repo.Workflow(c.params["workflow"])
	default:
		return nil
	}
	if c.comment == nil && c.release == nil && c.milestone == nil && c.workflow == nil {
		return hub.ErrNotFound
	}
	return nil
}

// inPath reports whether the route's path has the parameter.
func (c *call) inPath(parameter string) bool {
	_, ok := c.params[parameter]
	return ok
}

// id is a number in the path, or zero, which nothing has.
func (c *call) id(name string) int64 {
	id, _ := strconv.ParseInt(c.params[name], 10, 64)
	return id
}

func (c *call) option(name string) string { return c.URL.Query().Get(name) }

// choice is a query parameter with fixed values, the first being the default.
func (c *call) choice(name string, allowed ...string) string {
	value := cmp.Or(c.option(name), allowed[0])
	if slices.Contains(allowed, value) {
		return value
	}
	c.Reject(hub.Unprocessable("%s must be one of %s", name, strings.Join(allowed, ", ")))
	return allowed[0]
}

func created(value any) *wire.Reply { return wire.JSON(http.StatusCreated, value) }

// nodeJSON adds the two ids to what REST shows of an entity.
func nodeJSON(e hub.Node, shown fields) fields {
	return shown.With(fields{"id": e.Common().ID, "node_id": e.Common().NodeID})
}

// postJSON adds what issues, comments and reviews have in common.
func (c *call) postJSON(p *hub.Post, shown fields) fields {
	return nodeJSON(p, fields{
		"body": p.Body, "user": c.userJSON(p.Author), "author_association": p.Repo.Association(p.Author),
		"html_url": p.URL,
	}).With(shown)
}

func (c *call) pageSize() int {
	if size, _ := strconv.Atoi(c.option("per_page")); size > 0 {
		return min(size, wire.MaxPageSize)
	}
	return 30
}

// link points at this list again, with one parameter changed.
func (c *call) link(relation, parameter string, value any) string {
	query := c.URL.Query()
	query.Set(parameter, fmt.Sprint(value))
	return fmt.Sprintf(`<http://%s%s?%s>; rel="%s"`, c.Host, c.URL.EscapedPath(), query.Encode(), relation)
}

// listed answers with one numbered page of all.
func listed[T, JSON any](c *call, all []T, render func(T) JSON) *wire.Reply {
	size := c.pageSize()
	last := max(1, (len(all)+size-1)/size)
	number, _ := strconv.Atoi(c.option("page"))
	number = min(max(1, number), last+1)
	start := min((number-1)*size, len(all))
	answer := wire.JSON(http.StatusOK, lists.Map(all[start:min(start+size, len(all))], render))
	var links []string
	if number < last {
		links = append(links, c.link("next", "page", number+1), c.link("last", "page", last))
	}
	if number > 1 {
		links = append(links, c.link("prev", "page", number-1), c.link("first", "page", 1))
	}
	return answer.With("Link", strings.Join(links, ", "))
}

// counted puts a page under key, beside the length of the whole list.
func counted(c *call, key string, all []fields) any {
	page := listed(c, all, lists.Itself)
	var err error
	page.Body, err = json.Marshal(fields{"total_count": len(all), key: json.RawMessage(page.Body)})
	return wire.ErrorOr(err, page)
}

func (c *call) apiURL(r *hub.Repository, format string, args ...any) string {
	return "http://" + strings.Replace(c.Host, "uploads.", "api.", 1) + "/repos/" + r.FullName +
		fmt.Sprintf(format, args...)
}

// The versions that brought what REST has only on later servers.
const (
	subIssuesSince    = 16
	dependenciesSince = 19
	runDetailsSince   = 21
)
