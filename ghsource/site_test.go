package ghsource

import (
	"os/exec"
	"testing"

	"example.com/gh-wake/wake/fault"
)

// isolate leaves gh's libraries an empty folder, and no variables but the given ones.
func isolate(t *testing.T, env map[string]string) {
	t.Chdir(t.TempDir())
	t.Setenv("GH_CONFIG_DIR", t.TempDir())
	for _, name := range []string{"GH_REPO", "GH_HOST", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_API_URL", "GITHUB_GRAPHQL_URL", "GITHUB_SERVER_URL"} {
		t.Setenv(name, env[name])
	}
}

func TestLocate(t *testing.T) {
	dotCom := Site{app, "github.com", "https://api.github.com", "https://api.github.com/graphql", "https://github.com"}
	server := Site{app, "git.example.com", "https://git.example.com/api/v3", "https://git.example.com/api/graphql", "https://git.example.com"}
	for name, tc := range map[string]struct {
		repo string
		env  map[string]string
		want Site
	}{
		"github.com":           {repo: "acme/app", want: dotCom},
		"a URL":                {repo: "https://GitHub.com/acme/app.git", want: dotCom},
		"GH_REPO":              {env: map[string]string{"GH_REPO": "acme/app"}, want: dotCom},
		"a name beats GH_REPO": {repo: "acme/app", env: map[string]string{"GH_REPO": "acme/other"}, want: dotCom},
		"Enterprise Server":    {repo: "git.example.com/acme/app", want: server},
		"GH_HOST":              {repo: "acme/app", env: map[string]string{"GH_HOST": "git.example.com"}, want: server},
		"data residency":       {repo: "x.ghe.com/acme/app", want: Site{app, "x.ghe.com", "https://api.x.ghe.com", "https://api.x.ghe.com/graphql", "https://x.ghe.com"}},
		"github.localhost": {repo: "github.localhost/acme/app",
			want: Site{app, "github.localhost", "http://api.github.localhost", "http://api.github.localhost/graphql", "http://github.localhost"}},
		"Actions on Enterprise Server": {repo: "acme/app",
			env:  map[string]string{"GITHUB_API_URL": server.REST + "/", "GITHUB_SERVER_URL": server.Server + "/"},
			want: server},
		"another host than the workflow's": {repo: "git.example.com/acme/app",
			env:  map[string]string{"GITHUB_API_URL": dotCom.REST, "GITHUB_GRAPHQL_URL": dotCom.GraphQL, "GITHUB_SERVER_URL": dotCom.Server},
			want: server},
	} {
		t.Run(name, func(t *testing.T) {
			isolate(t, tc.env)
			site, err := Locate(tc.repo)
			check(t, err)
			equal(t, "site", site, tc.want)
			equal(t, "remote", site.Remote(app), tc.want.Server+"/acme/app.git")
		})
	}
}

func TestLocateFallsBackOnTheRemote(t *testing.T) {
	isolate(t, map[string]string{"GH_TOKEN": "owner"})
	_, err := Locate("")
	fails(t, err, fault.Misused, "no repository", "GH_REPO")
	_, err = Locate("app")
	fails(t, err, fault.Misused, `"app"`, "OWNER/REPO")

	check(t, exec.Command("git", "init", "--quiet").Run())
	check(t, exec.Command("git", "remote", "add", "origin", "https://github.com/acme/app.git").Run())
	site, err := Locate("")
	check(t, err)
	equal(t, "repository", site.Repo, app)
}

func TestEachKindOfHostHasItsOwnToken(t *testing.T) {
	isolate(t, map[string]string{"GH_TOKEN": "cloud", "GH_ENTERPRISE_TOKEN": "server"})
	for host, want := range map[string]string{"github.com": "cloud", "x.ghe.com": "cloud", "git.example.com": "server"} {
		token, err := HostToken(host).Value()
		check(t, err)
		equal(t, host, token, want)
	}
}
