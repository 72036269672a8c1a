package rest

import (
	"cmp"
	"fmt"
	"net/http"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
	"example.com/gh-wake/internal/sandbox/wire"
)

var releaseRoutes = routes{
	hub.RoleRead: {
		"GET R/releases": func(c *call) any {
			return listed(c, lists.Reversed(hub.Visible(c.Act, c.repo.Releases)), c.releaseJSON)
		},
		"GET R/releases/latest": func(c *call) any { return c.releaseJSON(c.repo.LatestRelease()) },
		"GET R/releases/tags/{tag...}": func(c *call) any {
			return c.releaseJSON(c.releaseTagged(c.params["tag"]))
		},
		"GET R/releases/{release}":   func(c *call) any { return c.releaseJSON(c.release) },
		"GET R/releases/assets/{id}": getAsset,
		// On GitHub these two are no part of the API.
		"GET /{repo}/releases/download/{tag}/{name}": downloadAsset,
		"GET /release-assets/{node}":                 serveAsset,
	},
	hub.RoleWrite: {
		"POST R/releases": postRelease,
		"PATCH R/releases/{release}": func(c *call) any {
			return wire.ErrorOr(c.editRelease(c.release), c.releaseJSON(c.release))
		},
		"POST R/releases/{release}/assets": postAsset,
	},
}

func (c *call) releaseJSON(r *hub.Release) fields {
	if r == nil {
		return nil
	}
	return nodeJSON(r, fields{
		"tag_name": r.Tag, "target_commitish": gitrepo.DefaultBranch, "name": r.Name, "body": r.Body, "draft": r.Draft,
		"prerelease": r.Prerelease, "author": c.userJSON(r.Author), "assets": lists.Map(r.Assets, c.assetJSON),
		"created_at": r.CreatedAt, "published_at": r.PublishedAt(),
		"url": c.apiURL(r.Repo, "/releases/%d", r.ID), "html_url": r.PageURL(),
		"upload_url": fmt.Sprintf("http://uploads.%s/repos/%s/releases/%d/assets{?name,label}",
			hub.Host, r.Repo.FullName, r.ID),
	})
}

func (c *call) releaseTagged(tag string) *hub.Release {
	return lists.Find(c.repo.Releases, func(r *hub.Release) bool { return r.Tag == tag && !r.Draft })
}

// editRelease lays the request over r, and leaves r alone if that fails. Publishing creates a missing tag.
func (c *call) editRelease(r *hub.Release) error {
	asked := struct {
		hub.Release
		Target string `json:"target_commitish"`
	}{Release: *r}
	if err := c.Decode(&asked); err != nil {
		return err
	}
	if !gitrepo.ValidRefName(asked.Tag) || !lists.IsOneOf(c.releaseTagged(asked.Tag), nil, r) {
		return hub.Unprocessable("tag_name is not a valid tag or already has a release")
	}
	if tag := gitrepo.TagRef(asked.Tag); !asked.Draft && c.repo.Refs[tag] == "" {
		target := c.repo.Commit(cmp.Or(asked.Target, gitrepo.DefaultBranch))
		if target == nil {
			return hub.Unprocessable("target_commitish is invalid")
		}
		if err := c.repo.MoveRef(c.Act, tag, target.SHA); err != nil {
			return err
		}
	}
	*r = asked.Release
	return nil
}

func postRelease(c *call) any {
	r := &hub.Release{}
	if err := c.editRelease(r); err != nil {
		return err
	}
	return created(c.releaseJSON(hub.Insert(c.Act, c.repo, &c.repo.Releases, "RE", r)))
}

func (c *call) assetJSON(a *hub.Asset) fields {
	return nodeJSON(a, fields{
		"name": a.Name, "state": "uploaded", "size": len(a.Data), "url": c.apiURL(c.repo, "/releases/assets/%d", a.ID),
		"browser_download_url": c.repo.URL + "/releases/download/" + a.Release.Tag + "/" + a.Name,
	})
}

func postAsset(c *call) any {
	r, name := c.release, c.option("name")
	switch {
	case c.Host != "uploads."+hub.Host:
		return hub.ErrNotFound
	case name == "" || len(c.Payload) == 0 || r.Asset(name) != nil:
		return hub.Unprocessable("An asset needs content, and a name that the release does not have yet")
	}
	asset := &hub.Asset{Release: r, Name: name, Data: c.Payload}
	return created(c.assetJSON(hub.Insert(c.Act, c.repo, &r.Assets, "RA", asset)))
}

func getAsset(c *call) any {
	for _, r := range hub.Visible(c.Act, c.repo.Releases) {
		if a := hub.WithID(r.Assets, c.id("id")); a != nil && c.Header.Get("Accept") == wire.OctetStream {
			return c.redirectTo(a)
		} else if a != nil {
			return c.assetJSON(a)
		}
	}
	return hub.ErrNotFound
}

func downloadAsset(c *call) any {
	if r, name := c.releaseTagged(c.params["tag"]), c.params["name"]; r != nil && r.Asset(name) != nil {
		return c.redirectTo(r.Asset(name))
	}
	return hub.ErrNotFound
}

func (c *call) redirectTo(a *hub.Asset) *wire.Reply {
	return wire.Redirect(c.BaseURL + "/release-assets/" + a.NodeID)
}

// serveAsset needs no token, as GitHub's signed addresses do not.
func serveAsset(c *call) any {
	if a, ok := c.Nodes[c.params["node"]].(*hub.Asset); ok {
		return wire.NewReply(http.StatusOK, wire.OctetStream, a.Data)
	}
	return hub.ErrNotFound
}
