package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
)

const octetStream = "application/octet-stream"

var releaseRoutes = []route{
	{"GET R/releases", roleRead, func(c *restCall) any {
		return listed(c, reversed(visible(c.act, c.repo.releases)), c.releaseJSON)
	}},
	{"GET R/releases/latest", roleRead, func(c *restCall) any { return c.releaseJSON(c.repo.latestRelease()) }},
	{"GET R/releases/tags/{tag...}", roleRead, func(c *restCall) any {
		return c.releaseJSON(c.releaseTagged(c.params["tag"]))
	}},
	{"GET R/releases/{release}", roleRead, func(c *restCall) any { return c.releaseJSON(c.release) }},
	{"POST R/releases", roleWrite, postRelease},
	{"PATCH R/releases/{release}", roleWrite, func(c *restCall) any {
		return errorOr(c.editRelease(c.release), c.releaseJSON(c.release))
	}},
	{"GET R/releases/assets/{id}", roleRead, getAsset},
	{"POST R/releases/{release}/assets", roleWrite, postAsset},
	// On GitHub these two are no part of the API.
	{"GET /{owner}/{repo}/releases/download/{tag}/{name}", roleRead, downloadAsset},
	{"GET /release-assets/{node}", roleRead, serveAsset},
}

func (c *restCall) releaseJSON(r *release) fields {
	if r == nil {
		return nil
	}
	return r.json(fields{
		"tag_name": r.Tag, "target_commitish": defaultBranch, "name": r.Name, "body": r.Body, "draft": r.Draft,
		"prerelease": r.Prerelease, "author": c.userJSON(r.author), "assets": convert(r.assets, c.assetJSON),
		"created_at": r.createdAt, "published_at": r.publishedAt(),
		"url": c.apiURL(r.repo, "/releases/%d", r.id), "html_url": r.pageURL(),
		"upload_url": fmt.Sprintf("http://uploads.%s/repos/%s/releases/%d/assets{?name,label}",
			ghHost, r.repo.fullName, r.id),
	})
}

func (c *restCall) releaseTagged(tag string) *release {
	return find(c.repo.releases, func(r *release) bool { return r.Tag == tag && !r.Draft })
}

// editRelease lays the request over r, and leaves r alone if that fails. Publishing creates a missing tag.
func (c *restCall) editRelease(r *release) error {
	asked := struct {
		release
		Target string `json:"target_commitish"`
	}{release: *r}
	if err := c.decode(&asked); err != nil {
		return err
	}
	if !validRefName(asked.Tag) || !isOneOf(c.releaseTagged(asked.Tag), nil, r) {
		return unprocessable("tag_name is not a valid tag or already has a release")
	}
	if tag := tagRef(asked.Tag); !asked.Draft && c.repo.refs[tag] == "" {
		target := c.repo.commit(cmp.Or(asked.Target, defaultBranch))
		if target == nil {
			return unprocessable("target_commitish is invalid")
		}
		if err := c.moveRef(c.repo, refUpdate{tag, zeroSHA, target.sha}); err != nil {
			return err
		}
	}
	*r = asked.release
	return nil
}

func postRelease(c *restCall) any {
	r := &release{}
	if err := c.editRelease(r); err != nil {
		return err
	}
	return created(c.releaseJSON(insert(c.act, c.repo, &c.repo.releases, "RE", r)))
}

func (c *restCall) assetJSON(a *asset) fields {
	return a.json(fields{
		"name": a.name, "state": "uploaded", "size": len(a.data), "url": c.apiURL(c.repo, "/releases/assets/%d", a.id),
		"browser_download_url": c.repo.url + "/releases/download/" + a.release.Tag + "/" + a.name,
	})
}

func postAsset(c *restCall) any {
	r, name := c.release, c.option("name")
	switch {
	case c.Host != "uploads."+ghHost:
		return errNotFound
	case name == "" || len(c.body) == 0 || r.asset(name) != nil:
		return unprocessable("An asset needs content, and a name that the release does not have yet")
	}
	return created(c.assetJSON(insert(c.act, c.repo, &r.assets, "RA", &asset{release: r, name: name, data: c.body})))
}

func getAsset(c *restCall) any {
	for _, r := range visible(c.act, c.repo.releases) {
		if a := withID(r.assets, c.id("id")); a != nil && c.Header.Get("Accept") == octetStream {
			return c.redirectTo(a)
		} else if a != nil {
			return c.assetJSON(a)
		}
	}
	return errNotFound
}

func downloadAsset(c *restCall) any {
	if r, name := c.releaseTagged(c.params["tag"]), c.params["name"]; r != nil && r.asset(name) != nil {
		return c.redirectTo(r.asset(name))
	}
	return errNotFound
}

func (c *restCall) redirectTo(a *asset) *reply {
	return redirect(c.url + "/release-assets/" + a.nodeID)
}

// serveAsset needs no token, as GitHub's signed addresses do not.
func serveAsset(c *restCall) any {
	if a, ok := c.nodes[c.params["node"]].(*asset); ok {
		return newReply(http.StatusOK, octetStream, a.data)
	}
	return errNotFound
}
