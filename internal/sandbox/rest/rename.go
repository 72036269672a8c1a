package rest

import (
	"cmp"
	"net/http"
	"strings"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/wire"
	"example.com/gh-wake/internal/sandbox/worldfile"
)

var renameRoutes = routes{
	hub.RoleAdmin: {
		"PATCH R":         withBody(renameRepository),
		"POST R/transfer": withBody(transferRepository),
	},
}

func renameRepository(c *call, asked struct{ Name string }) any {
	if asked.Name == "" {
		return hub.NotImplemented("changing anything of a repository but its name")
	}
	err := c.repo.Rename(c.Act, c.repo.Owner, asked.Name)
	return wire.ErrorOr(err, repositoryJSON(c))
}

type transfer struct {
	Owner string `json:"new_owner"`
	Name  string `json:"new_name"`
}

func transferRepository(c *call, asked transfer) any {
	owner := c.Accounts[worldfile.AccountKey(asked.Owner)]
	if owner == nil {
		return hub.Unprocessable("Invalid new_owner")
	}
	err := c.repo.Rename(c.Act, owner, cmp.Or(asked.Name, c.repo.Name))
	return wire.ErrorOr(err, wire.JSON(http.StatusAccepted, repositoryJSON(c)))
}

// redirect answers a request for a repository's former name.
func (c *call) redirect(formerName string) *wire.Reply {
	status := http.StatusTemporaryRedirect
	if c.Method == http.MethodGet {
		status = http.StatusMovedPermanently
	}
	address := c.apiURL(c.repo, "%s", strings.TrimPrefix(c.URL.RequestURI(), "/repos/"+formerName))
	return wire.JSON(status, fields{"message": "Moved Permanently", "url": address}).With("Location", address)
}
