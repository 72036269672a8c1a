package antigravity

import (
	"path/filepath"

	"example.com/gh-wake/internal/harness"
	"example.com/gh-wake/internal/hostile"
)

const settingsFile, serversFile = "antigravity-cli/settings.json", "config/mcp_config.json"

// Where no keyring answers, agy keeps its login in one of these.
func loginFiles() []string {
	return []string{"antigravity-cli/antigravity-oauth-token", "oauth_creds.json"}
}

func folder() harness.Folder {
	return harness.Folder{
		Links: map[string]string{".gemini": "."},
		Keep: append(loginFiles(), "antigravity-cli/conversations", "antigravity-cli/brain",
			"antigravity-cli/cache"),
		Choices:  []string{"GOOGLE_GEMINI_BASE_URL", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"},
		Hosts:    []string{"*.googleapis.com:443", "accounts.google.com:443", "antigravity.google:443"},
		Settings: settings,
	}
}

func settings(owner harness.Owner) (made harness.Settings, err error) {
	own := filepath.Join(owner.Home, ".gemini")
	var choice struct {
		Model    string `json:"model,omitempty"`
		Provider string `json:"modelProvider,omitempty"`
	}
	if err := harness.ReadSettings(filepath.Join(own, filepath.FromSlash(settingsFile)), &choice,
		harness.DecodeJSON); err != nil {
		return made, err
	}
	made.Share("", own, "GEMINI.md", "AGENTS.md", "config/skills", "antigravity-cli/skills")
	made.Env = []string{"AGY_CLI_DISABLE_AUTO_UPDATE=true"}
	err = made.PutJSON(settingsFile, choice)
	return made, err
}

// offerTools names the server in the private folder. agy takes none for a single
// run, and the user's own folder is never changed, so an unconfined one has none.
func offerTools(job harness.Job) error {
	dir := job.Getenv(harness.FolderVariable)
	if !job.Confined() || dir == "" || len(job.Tools.Command) == 0 {
		return nil
	}
	folder, err := hostile.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Write(serversFile, []byte(harness.ToolsConfig(job.Tools.Server())))
}
