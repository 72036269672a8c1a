package gemini

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"example.com/gh-wake/internal/harness"
)

const (
	// The variable names the parent of .gemini.
	folderVariable = "GEMINI_CLI_HOME"
	googleLogin    = ".gemini/oauth_creds.json"
	storedKey      = ".gemini/gemini-credentials.json"
)

var folder = harness.Folder{
	Variable: folderVariable,
	Keep: []string{
		googleLogin, storedKey, ".gemini/google_accounts.json", ".gemini/installation_id", ".gemini/projects.json",
		".gemini/tmp/*/chats", ".gemini/tmp/*/.project_root", ".gemini/history/*/.project_root",
	},
	InHome: []string{".gemini", ".env"},
	Choices: []string{
		"GEMINI_MODEL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "GOOGLE_GENAI_USE_*",
		"GOOGLE_GENAI_API_VERSION",
		"GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_PROJECT_ID", "GOOGLE_CLOUD_LOCATION",
	},
	Hosts: []string{
		"generativelanguage.googleapis.com:443", "cloudcode-pa.googleapis.com:443", "aiplatform.googleapis.com:443",
		"oauth2.googleapis.com:443", "www.googleapis.com:443",
	},
	Settings: settings,
}

// choice is the part of settings.json that a confined turn gets.
type choice struct {
	Model struct {
		Name string `json:"name,omitempty"`
	} `json:"model"`
	Context struct {
		FileName json.RawMessage `json:"fileName,omitempty"`
	} `json:"context"`
	Privacy struct {
		Statistics *bool `json:"usageStatisticsEnabled,omitempty"`
	} `json:"privacy"`
	Security struct {
		Auth struct {
			Type string `json:"selectedType,omitempty"`
		} `json:"auth"`
	} `json:"security"`
}

type settingsFile struct {
	choice
	General struct {
		Update       bool `json:"enableAutoUpdate"`
		Notification bool `json:"enableAutoUpdateNotification"`
	} `json:"general"`
}

func settings(owner harness.Owner, private *harness.Settings) error {
	own := owner.Dir(folderVariable)
	var file settingsFile
	if err := harness.ReadJSON(&file.choice, own, ".gemini", "settings.json"); err != nil {
		return err
	}
	file.Security.Auth.Type = cmp.Or(file.Security.Auth.Type, wayOfLogin(owner))
	private.StoredKey = file.Security.Auth.Type == "gemini-api-key" || file.Security.Auth.Type == "vertex-ai"
	if file.Security.Auth.Type == "oauth-personal" {
		private.Blocked = []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"} // they are for something else
	}
	if _, err := os.Stat(filepath.Join(own, ".gemini", ".env")); err == nil {
		private.Omit("the variables in .gemini/.env")
	}
	private.Share("", own, ".gemini/GEMINI.md", ".gemini/skills", ".agents/skills")
	private.Env = []string{"GEMINI_SANDBOX=false"}
	return private.PutJSON(".gemini/settings.json", file)
}

// wayOfLogin finds the choice that a login inside wrote to settings which have since gone.
func wayOfLogin(owner harness.Owner) string {
	switch {
	case owner.Getenv("GOOGLE_GENAI_USE_VERTEXAI") == "true":
		return "vertex-ai"
	case owner.Getenv("GEMINI_API_KEY") != "":
		return "gemini-api-key"
	case owner.Stored(googleLogin) != nil:
		return "oauth-personal"
	case owner.Stored(storedKey) != nil:
		return "gemini-api-key"
	}
	return ""
}
