package opencode

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"

	"example.com/gh-wake/internal/harness"
)

const loginFile = "data/auth.json"

// The XDG variables would move the caches of every build tool too, so links move its folders.
var folder = harness.Folder{
	Links: map[string]string{
		".config/opencode": "config", ".local/share/opencode": "data", ".local/state/opencode": "state",
		".cache/opencode": "cache",
	},
	Keep:     []string{loginFile, "data/opencode*.db*", "data/storage"},
	InHome:   []string{".opencode", ".claude"},
	Choices:  []string{"OPENCODE_DISABLE_*", "AWS_REGION", "AZURE_RESOURCE_NAME", "GOOGLE_CLOUD_PROJECT"},
	Hosts:    []string{"models.dev:443", "opencode.ai:443", "*.opencode.ai:443"},
	Settings: settings,
}

type configFile struct {
	choice
	Experimental struct {
		Timeout int64 `json:"mcp_timeout"`
	} `json:"experimental"`
}

func settings(owner harness.Owner, private *harness.Settings) error {
	own := filepath.Join(owner.Dir("XDG_CONFIG_HOME", ".config"), "opencode")
	users, err := readChoice(owner, own)
	if err != nil {
		return err
	}
	users.keepChosen(owner, private)
	file := configFile{choice: users}
	file.Experimental.Timeout = harness.ToolTimeout.Milliseconds()
	private.Share("config/", own, "AGENTS.md", "skill", "skills")
	private.Share(harness.InHome, owner.Home, ".agents/skills", ".claude/skills", ".claude/CLAUDE.md")
	private.Env = []string{"OPENCODE_DISABLE_AUTOUPDATE=true", `OPENCODE_PERMISSION={"*":"allow","question":"deny"}`}
	return errors.Join(private.PutJSON("config/opencode.json", file), keepLogins(owner.Stored(loginFile), private))
}

// keepLogins drops the entries that name a config to fetch, with its plugins and MCP servers.
func keepLogins(stored []byte, private *harness.Settings) error {
	if stored == nil {
		return nil
	}
	var entries map[string]json.RawMessage
	if json.Unmarshal(stored, &entries) != nil || entries == nil {
		return private.PutJSON(loginFile, struct{}{})
	}
	before := len(entries)
	maps.DeleteFunc(entries, func(_ string, entry json.RawMessage) bool {
		var members map[string]json.RawMessage // a struct would also take "Type" for "type"
		_ = json.Unmarshal(entry, &members)
		private.StoredKey = private.StoredKey || string(members["type"]) == `"api"`
		return string(members["type"]) != `"oauth"` && string(members["type"]) != `"api"`
	})
	if len(entries) == before {
		return nil
	}
	return private.PutJSON(loginFile, entries)
}
