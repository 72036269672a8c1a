package copilot

import (
	"os"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/harness"
)

const (
	folderVariable   = "COPILOT_HOME"
	tokenVariable    = "COPILOT_GITHUB_TOKEN"
	providerVariable = "COPILOT_PROVIDER_BASE_URL"

	tokenCure = "make a fine-grained token at https://github.com/settings/personal-access-tokens/new " +
		"with only the account permission Copilot Requests, and set " + tokenVariable + " to it"
)

var folder = harness.Folder{
	Variable: folderVariable,
	Keep:     []string{"session-state", "session-store.db*"},
	InHome:   []string{".copilot", ".claude", ".cache/copilot", "Library/Caches/copilot"},
	Choices: []string{
		"COPILOT_MODEL", "COPILOT_OFFLINE", "COPILOT_PROVIDER_TYPE", "COPILOT_PROVIDER_WIRE_*",
		"COPILOT_PROVIDER_MODEL_ID",
		"COPILOT_PROVIDER_AZURE_API_VERSION", "COPILOT_PROVIDER_MAX_*_TOKENS", "COPILOT_GH_HOST",
	},
	Hosts:    []string{"*.githubcopilot.com:443", "api.github.com:443"},
	Settings: settings,
}

func settings(owner harness.Owner, private *harness.Settings) error {
	own := owner.Dir(folderVariable, ".copilot")
	var choice struct {
		Model  string `json:"model,omitempty"`
		Effort string `json:"effortLevel,omitempty"`
	}
	if err := harness.ReadJSON(&choice, own, "settings.json"); err != nil {
		return err
	}
	private.Share("", own, "copilot-instructions.md", "instructions", "skills", "agents")
	private.Share(harness.InHome, owner.Home, ".agents/skills")
	// It runs the copy of itself that it unpacks into its cache, so that must not last.
	cache := filepath.Join(owner.Folder, "cache")
	private.Env = []string{
		"COPILOT_AUTO_UPDATE=false", "COPILOT_CACHE_HOME=" + cache, "COPILOT_PKG_CACHE_HOME=" + cache,
	}
	signIn(owner, private)
	return private.PutJSON("settings.json", choice)
}

// signIn passes no token that is known to write. What a fine-grained one may do cannot be seen from here.
func signIn(owner harness.Owner, private *harness.Settings) {
	private.Blocked = []string{tokenVariable}
	switch token := os.Getenv(tokenVariable); {
	case owner.Getenv(providerVariable) != "":
		private.Keys, private.NeedsNoLogin = []string{"COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BEARER_TOKEN"}, true
	case token == "":
		private.Obstacle = "a confined Copilot CLI gets no login that can write to GitHub, and it has no other; " +
			tokenCure
	case !strings.HasPrefix(token, "github_pat_"):
		private.Obstacle = tokenVariable + " holds no fine-grained token, so it may write to GitHub; " + tokenCure
	case owner.HasBridgeToken(token):
		private.Obstacle = tokenVariable + " holds the token with which gh-wake writes to GitHub; " + tokenCure
	default:
		private.Blocked, private.Keys = nil, []string{tokenVariable}
	}
}
