package antigravity

import (
	"path/filepath"

	"example.com/gh-wake/internal/harness"
)

const settingsFile, serversFile = "antigravity-cli/settings.json", "config/mcp_config.json"

// Where no keyring answers, agy keeps its login in one of these.
var loginFiles = []string{"antigravity-cli/antigravity-oauth-token", "oauth_creds.json"}

var folder = harness.Folder{
	Links: map[string]string{".gemini": "."},
	Keep: append(loginFiles, "antigravity-cli/conversations", "antigravity-cli/brain",
		"antigravity-cli/cache"),
	Choices:  []string{"GOOGLE_GEMINI_BASE_URL", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"},
	Hosts:    []string{"*.googleapis.com:443", "accounts.google.com:443", "antigravity.google:443"},
	Settings: settings,
}

func settings(owner harness.Owner, private *harness.Settings) error {
	own := filepath.Join(owner.Home, ".gemini")
	var choice struct {
		Model    string `json:"model,omitempty"`
		Provider string `json:"modelProvider,omitempty"`
	}
	if err := harness.ReadJSON(&choice, own, settingsFile); err != nil {
		return err
	}
	private.Share("", own, "GEMINI.md", "AGENTS.md", "config/skills", "antigravity-cli/skills")
	private.Env = []string{"AGY_CLI_DISABLE_AUTO_UPDATE=true"}
	return private.PutJSON(settingsFile, choice)
}
