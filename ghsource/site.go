package ghsource

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"example.com/gh-wake/wake"
	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
)

// Site is a repository and the addresses of the GitHub that holds it.
type Site struct {
	Repo    wake.Repo
	Host    string
	REST    string
	GraphQL string
	Server  string
}

// Remote returns the git address of a repository on this site.
func (s Site) Remote(repo wake.Repo) string { return s.Server + "/" + string(repo) + ".git" }

// Locate finds a repository as gh does: the given [HOST/]OWNER/REPO, else
// GH_REPO, else the current folder's git remote. The addresses that Actions
// sets (GITHUB_API_URL and its siblings) outrank those of the host.
func Locate(name string) (Site, error) {
	var found repository.Repository
	var err error
	if name = cmp.Or(name, os.Getenv("GH_REPO")); name != "" {
		if found, err = repository.Parse(name); err != nil {
			return Site{}, wake.Misused.Errorf("%q is no repository; write it as [HOST/]OWNER/REPO", name)
		}
	} else if found, err = repository.Current(); err != nil {
		return Site{}, wake.Misused.Errorf("no repository found here; run this in a clone, pass -R OWNER/REPO or set GH_REPO")
	}
	repo, err := wake.ParseRepo(found.Owner + "/" + found.Name)
	if err != nil {
		return Site{}, err
	}
	site := siteOf(found.Host)
	site.Repo = repo
	if server := os.Getenv("GITHUB_SERVER_URL"); server != "" {
		site.Server = strings.TrimSuffix(server, "/")
	}
	if rest := strings.TrimSuffix(os.Getenv("GITHUB_API_URL"), "/"); rest != "" {
		site.REST, site.GraphQL = rest, strings.TrimSuffix(rest, "/v3")+"/graphql"
	}
	site.GraphQL = cmp.Or(os.Getenv("GITHUB_GRAPHQL_URL"), site.GraphQL)
	if _, err := url.Parse(site.Server); err != nil {
		return Site{}, wake.Misused.Errorf("%q is no address; check GITHUB_SERVER_URL and GH_HOST", site.Server)
	}
	return site, nil
}

func siteOf(host string) Site {
	host = auth.NormalizeHostname(host)
	if auth.IsEnterprise(host) {
		return Site{Host: host, Server: "https://" + host, REST: "https://" + host + "/api/v3", GraphQL: "https://" + host + "/api/graphql"}
	}
	scheme := "https://"
	if host == "github.localhost" {
		scheme = "http://"
	}
	return Site{Host: host, Server: scheme + host, REST: scheme + "api." + host, GraphQL: scheme + "api." + host + "/graphql"}
}
