package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const octetStream = "application/octet-stream"

var releaseRoutes = []route{
	{"GET R/releases", roleRead, (*restCall).listReleases},
	{"GET R/releases/latest", roleRead, func(c *restCall) (*reply, error) {
		return foundIfAny(c.releaseJSON(c.repo.latestRelease()))
	}},
	{"GET R/releases/tags/{tag...}", roleRead, func(c *restCall) (*reply, error) {
		return foundIfAny(c.releaseJSON(c.releaseTagged(c.params["tag"])))
	}},
	{"GET R/releases/{id}", roleRead, func(c *restCall) (*reply, error) {
		return foundIfAny(c.releaseJSON(c.askedRelease()))
	}},
	{"POST R/releases", roleWrite, (*restCall).postRelease},
	{"PATCH R/releases/{id}", roleWrite, (*restCall).patchRelease},
	{"GET R/releases/assets/{id}", roleRead, (*restCall).getAsset},
	{"POST R/releases/{id}/assets", roleWrite, (*restCall).postAsset},
	// On GitHub these two are no part of the API.
	{"GET /{owner}/{repo}/releases/download/{tag}/{name}", roleRead, (*restCall).downloadAsset},
	{"GET /release-assets/{node}", roleRead, (*restCall).serveAsset},
}

type releaseJSON struct {
	ID          int64       `json:"id"`
	NodeID      string      `json:"node_id"`
	Tag         string      `json:"tag_name"`
	Target      string      `json:"target_commitish"`
	Name        string      `json:"name"`
	Body        string      `json:"body"`
	Draft       bool        `json:"draft"`
	Prerelease  bool        `json:"prerelease"`
	Author      *userJSON   `json:"author"`
	CreatedAt   time.Time   `json:"created_at"`
	PublishedAt *time.Time  `json:"published_at"`
	URL         string      `json:"url"`
	HTMLURL     string      `json:"html_url"`
	UploadURL   string      `json:"upload_url"`
	Assets      []assetJSON `json:"assets"`
}

func (c *restCall) releaseJSON(r *release) *releaseJSON {
	if r == nil {
		return nil
	}
	return &releaseJSON{
		ID: r.id, NodeID: r.nodeID, Tag: r.tag, Target: defaultBranch, Name: r.name, Body: r.body, Draft: r.draft,
		Prerelease: r.prerelease,
		Author:     c.userJSON(r.author), CreatedAt: r.createdAt, PublishedAt: nullTime(r.publishedAt()),
		URL: c.apiURL(r.repo, "/releases/%d", r.id), HTMLURL: c.releaseURL(r), Assets: convert(r.assets, c.assetJSON),
		UploadURL: fmt.Sprintf("http://uploads.%s/repos/%s/releases/%d/assets{?name,label}", ghHost,
			r.repo.fullName(), r.id),
	}
}

func (c *restCall) releaseTagged(tag string) *release {
	return find(c.repo.releases, func(r *release) bool { return r.tag == tag && !r.draft })
}

func (c *restCall) askedRelease() *release {
	return find(c.repo.releasesFor(c.actor), func(r *release) bool { return r.id == c.id("id") })
}

func (c *restCall) listReleases() (*reply, error) {
	releases := c.repo.releasesFor(c.actor)
	slices.Reverse(releases)
	return listed(c, releases, c.releaseJSON)
}

// editRelease lays the request over r, and leaves r alone if that fails.
func (c *restCall) editRelease(r *release) error {
	asked := c.releaseJSON(r)
	if err := c.decode(asked); err != nil {
		return err
	}
	if same := c.releaseTagged(asked.Tag); !validRefName(asked.Tag) || same != nil && same != r {
		return unprocessable("tag_name is not a valid tag or already has a release")
	}
	edited := *r
	edited.tag, edited.name, edited.body, edited.draft, edited.prerelease = asked.Tag, asked.Name, asked.Body,
		asked.Draft, asked.Prerelease
	if err := c.ensureTag(c.act(), &edited, cmp.Or(asked.Target, defaultBranch)); err != nil {
		return err
	}
	*r = edited
	return nil
}

func (c *restCall) postRelease() (*reply, error) {
	r := &release{repo: c.repo, author: c.actor, createdAt: c.now()}
	if err := c.editRelease(r); err != nil {
		return nil, err
	}
	r.entity = c.register("RE", r)
	c.repo.releases = append(c.repo.releases, r)
	return created(c.releaseJSON(r))
}

func (c *restCall) patchRelease() (*reply, error) {
	r := c.askedRelease()
	if r == nil {
		return nil, errNotFound
	}
	if err := c.editRelease(r); err != nil {
		return nil, err
	}
	return found(c.releaseJSON(r))
}

type assetJSON struct {
	ID          int64  `json:"id"`
	NodeID      string `json:"node_id"`
	Name        string `json:"name"`
	State       string `json:"state"`
	Size        int    `json:"size"`
	URL         string `json:"url"`
	DownloadURL string `json:"browser_download_url"`
}

func (c *restCall) assetJSON(a *asset) assetJSON {
	r := a.release
	return assetJSON{
		a.id, a.nodeID, a.name, "uploaded", len(a.data), c.apiURL(r.repo, "/releases/assets/%d", a.id),
		c.repoURL(r.repo) + "/releases/download/" + r.tag + "/" + a.name,
	}
}

func (c *restCall) postAsset() (*reply, error) {
	r, name := c.askedRelease(), c.option("name")
	switch {
	case r == nil || c.Host != "uploads."+ghHost:
		return nil, errNotFound
	case name == "" || len(c.body) == 0 || r.asset(name) != nil:
		return nil, unprocessable("An asset needs content, and a name that the release does not have yet")
	}
	a := &asset{release: r, name: name, data: c.body}
	a.entity = c.register("RA", a)
	r.assets = append(r.assets, a)
	return created(c.assetJSON(a))
}

func (c *restCall) getAsset() (*reply, error) {
	for _, r := range c.repo.releasesFor(c.actor) {
		if a := find(r.assets, func(a *asset) bool { return a.id == c.id("id") }); a != nil &&
			c.Header.Get("Accept") == octetStream {
			return c.redirectTo(a)
		} else if a != nil {
			return found(c.assetJSON(a))
		}
	}
	return nil, errNotFound
}

func (c *restCall) downloadAsset() (*reply, error) {
	if r := c.releaseTagged(c.params["tag"]); r != nil && r.asset(c.params["name"]) != nil {
		return c.redirectTo(r.asset(c.params["name"]))
	}
	return nil, errNotFound
}

func (c *restCall) redirectTo(a *asset) (*reply, error) {
	return &reply{
		status: http.StatusFound, header: http.Header{"Location": {c.url + "/release-assets/" + a.nodeID}},
	}, nil
}

// serveAsset needs no token, as GitHub's signed addresses do not.
func (c *restCall) serveAsset() (*reply, error) {
	if a, ok := c.nodes[c.params["node"]].(*asset); ok {
		return &reply{http.StatusOK, http.Header{"Content-Type": {octetStream}}, a.data}, nil
	}
	return nil, errNotFound
}
