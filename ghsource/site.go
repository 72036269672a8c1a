package ghsource

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
)

// Site is a repository and the addresses of the GitHub that holds it.
type Site struct {
	Repo    model.Repo
	Host    string
	REST    string
	GraphQL string
	Server  string
}

// Remote returns the git address of a repository on this site.
func (s Site) Remote(repo model.Repo) string { return s.Server + "/" + string(repo) + ".git" }

// Locate finds a repository as gh does: the given [HOST/]OWNER/REPO, else
// GH_REPO, else the current folder's git remote. In a workflow, a name without
// a host is on the workflow's server, whose addresses (GITHUB_API_URL and its
// siblings) outrank those that its name would give.
func Locate(name string) (Site, error) {
	server, err := url.Parse(strings.TrimSuffix(os.Getenv("GITHUB_SERVER_URL"), "/"))
	if err != nil {
		return Site{}, fault.Misused.Errorf("%q is no address; check GITHUB_SERVER_URL", os.Getenv("GITHUB_SERVER_URL"))
	}
	// gh knows a host only by HTTPS. Any other address stands in for whichever host is meant.
	var workflowHost string
	if server.Scheme == "https" {
		workflowHost = auth.NormalizeHostname(server.Host)
	}
	found, err := findRepository(cmp.Or(name, os.Getenv("GH_REPO")), workflowHost)
	if err != nil {
		return Site{}, err
	}
	site := siteOf(found.Host)
	if site.Repo, err = model.ParseRepo(found.Owner + "/" + found.Name); err != nil {
		return Site{}, err
	}
	if workflowHost != "" && workflowHost != site.Host {
		return site, nil // its token must not go to the workflow's server
	}
	if rest := strings.TrimSuffix(os.Getenv("GITHUB_API_URL"), "/"); rest != "" {
		site.REST, site.GraphQL = rest, strings.TrimSuffix(rest, "/v3")+"/graphql"
	}
	site.Server, site.GraphQL = cmp.Or(server.String(), site.Server),
		cmp.Or(os.Getenv("GITHUB_GRAPHQL_URL"), site.GraphQL)
	return site, nil
}

func findRepository(name, host string) (repository.Repository, error) {
	if name == "" {
		found, err := repository.Current()
		if err != nil {
			return found, fault.Misused.Errorf("no repository found here; " +
				"run this in a clone of a host that gh is logged in to, pass -R [HOST/]OWNER/REPO or set GH_REPO")
		}
		return found, nil
	}
	defaultHost, _ := auth.DefaultHost()
	found, err := repository.ParseWithHost(name, cmp.Or(host, defaultHost))
	if err != nil {
		return found, fault.Misused.Errorf("%q is no repository; write it as [HOST/]OWNER/REPO", name)
	}
	return found, nil
}

func siteOf(host string) Site {
	host = auth.NormalizeHostname(host)
	server, api := "https://"+host, "https://api."+host
	if auth.IsEnterprise(host) {
		return Site{Host: host, Server: server, REST: server + "/api/v3", GraphQL: server + "/api/graphql"}
	} else if host == "github.localhost" {
		server, api = "http://"+host, "http://api."+host
	}
	return Site{Host: host, Server: server, REST: api, GraphQL: api + "/graphql"}
}
