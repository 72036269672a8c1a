package sandbox

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
)

const maxInlineContent = 1 << 20

func entryJSON(e *treeEntry) fields {
	shown := fields{"type": "file", "name": e.name, "path": e.path, "sha": e.sha, "size": e.size}
	if e.isTree() {
		shown["type"] = "dir"
	}
	return shown
}

func getContents(c *restCall) any {
	at := c.repo.commit(cmp.Or(c.option("ref"), defaultBranch))
	if at == nil {
		return notFound("No commit found for the ref %s", c.option("ref"))
	}
	entry := c.repo.git.entry(at.sha, c.params["path"])
	if entry == nil {
		return errNotFound
	}
	if entry.isTree() {
		return convert(c.repo.git.children(at.sha, entry.path), entryJSON)
	}
	text, err := c.repo.git.blob(entry.sha)
	switch {
	case err != nil:
		return err
	case strings.Contains(c.Header.Get("Accept"), ".raw"):
		return textReply(http.StatusOK, text)
	case len(text) > maxInlineContent:
		return entryJSON(entry).with(fields{"encoding": "none", "content": ""})
	}
	// GitHub breaks the encoding into lines, which a client has to allow for.
	var wrapped strings.Builder
	for line := range slices.Chunk([]byte(text), 45) {
		wrapped.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return entryJSON(entry).with(fields{"encoding": "base64", "content": wrapped.String()})
}
