package ghsource

import (
	"context"
	"net/http"
	"net/url"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/google/go-github/v62/github"
)

// File returns a file of the default branch, or nil if there is none.
func (c *Client) File(ctx context.Context, path string) ([]byte, error) {
	return c.FileOf(ctx, c.Site.Repo, path)
}

// FileOf is [Client.File] for any repository.
func (c *Client) FileOf(ctx context.Context, repo model.Repo, path string) ([]byte, error) {
	file, folder, err := c.contents(polling(ctx), repo, path)
	if folder != nil {
		return nil, fault.Misused.Errorf("%s is a folder; make it a file", path)
	} else if file == nil {
		return nil, err
	}
	text, err := file.GetContent()
	if err != nil {
		return nil, fault.Misused.Errorf("%s is too large to read: "+
			"it has %d KiB, and the limit of GitHub's API is 1 MB; shorten it", path, file.GetSize()>>10)
	}
	return []byte(text), nil
}

// Entry is what a path of the default branch holds. The zero Entry is nothing.
type Entry struct {
	IsFile, IsFolder bool
	Size             int
}

// Stat looks a path up on the default branch.
func (c *Client) Stat(ctx context.Context, path string) (Entry, error) {
	file, folder, err := c.contents(ctx, c.Site.Repo, path)
	return Entry{file.GetType() == "file", folder != nil, file.GetSize()}, err
}

// Folder returns the names of the files in a folder of the default branch.
func (c *Client) Folder(ctx context.Context, path string) (names []string, err error) {
	_, entries, err := c.contents(ctx, c.Site.Repo, path)
	for _, entry := range entries {
		if entry.GetType() != "dir" {
			names = append(names, entry.GetName())
		}
	}
	return names, err
}

// contents returns neither a file nor a folder for a path that is missing.
func (c *Client) contents(
	ctx context.Context, repo model.Repo, path string,
) (file *github.RepositoryContent, folder []*github.RepositoryContent, err error) {
	file, folder, _, err = c.home.rest.Repositories.GetContents(ctx, repo.Owner(), repo.Name(), path, nil)
	if !repo.Is(c.Site.Repo) {
		path += " of " + string(repo)
	}
	return file, folder, wrap(unless(err, http.StatusNotFound), "reading %s", path)
}

// Paths lists the files of a branch. Of a huge one it has those that GitHub gives in one answer.
func (c *Client) Paths(ctx context.Context, branch string) (paths []string, err error) {
	var answer struct{ Tree []struct{ Path, Type string } }
	_, err = c.at(c.Site.Repo, "/git/trees/%s?recursive=1", url.PathEscape(branch)).get(ctx, &answer)
	for _, entry := range answer.Tree {
		if entry.Type == "blob" {
			paths = append(paths, entry.Path)
		}
	}
	return paths, wrap(err, "listing the files of %s", branch)
}
