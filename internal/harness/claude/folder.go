package claude

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/internal/harness"
)

const folderVariable, accountFile = "CLAUDE_CONFIG_DIR", ".claude.json"

var keys = []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}

var providers = []string{
	"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
	"CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", "CLAUDE_CODE_USE_MANTLE",
}

var choices = []string{
	"ANTHROPIC_BASE_URL", "ANTHROPIC_*_BASE_URL", "ANTHROPIC_MODEL", "ANTHROPIC_*_MODEL",
	"CLAUDE_CODE_SUBAGENT_MODEL",
	"ANTHROPIC_VERTEX_PROJECT_ID", "ANTHROPIC_FOUNDRY_RESOURCE", "CLOUD_ML_REGION", "AWS_REGION",
	"CLAUDE_CODE_SKIP_*_AUTH",
	"CLAUDE_CODE_EFFORT_LEVEL", "CLAUDE_CODE_MAX_*", "MAX_THINKING_TOKENS", "API_TIMEOUT_MS",
	"CLAUDE_CODE_DISABLE_*", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_PROMPT_CACHING",
}

var folder = harness.Folder{
	Variable: folderVariable,
	Keep:     []string{".credentials.json", accountFile, "projects", "tasks"},
	Drop:     []string{"projects/*/memory"}, // it is loaded as instructions
	InHome:   []string{".claude", ".claude.json"},
	Choices:  choices,
	Hosts:    []string{"api.anthropic.com:443", "platform.claude.com:443", "claude.com:443", "claude.ai:443"},
	Settings: settings,
}

// choice is the part of settings.json that a confined turn gets.
type choice struct {
	Model    string            `json:"model,omitempty"`
	Effort   string            `json:"effortLevel,omitempty"`
	Thinking *bool             `json:"alwaysThinkingEnabled,omitempty"`
	Models   map[string]string `json:"modelOverrides,omitempty"`
	Env      map[string]scalar `json:"env,omitempty"`
}

// scalar is a variable's value, which people also write as a number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil {
		*s = scalar(data)
	}
	return nil
}

// account is the part of .claude.json that its login wrote. The rest can name MCP servers.
type account struct {
	Account json.RawMessage `json:"oauthAccount,omitempty"`
	User    string          `json:"userID,omitempty"`
	Key     string          `json:"primaryApiKey,omitempty"`
}

func settings(owner harness.Owner, private *harness.Settings) error {
	own := owner.Dir(folderVariable, ".claude")
	var users struct {
		choice
		KeyHelper string `json:"apiKeyHelper"`
	}
	if err := harness.ReadJSON(&users, own, "settings.json"); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(users.Env)) {
		switch {
		case slices.Contains(keys, name):
			private.Omit(name)
			delete(users.Env, name)
		case !harness.Matches(name, slices.Concat(choices, providers)):
			delete(users.Env, name)
		case strings.HasSuffix(name, "_URL"):
			users.Env[name] = scalar(private.AllowURL(string(users.Env[name])))
		}
	}
	if users.KeyHelper != "" {
		private.Omit("apiKeyHelper")
	}
	var stored account
	_ = json.Unmarshal(owner.Stored(accountFile), &stored) // Claude Code fetches what is missing
	private.StoredKey = stored.Key != ""
	private.Share("", own, "CLAUDE.md", "rules", "skills", "agents", "commands")
	// The account's connectors may include one that writes to GitHub.
	private.Env = []string{
		"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "ENABLE_CLAUDEAI_MCP_SERVERS=false",
	}
	return errors.Join(private.PutJSON("settings.json", users.choice), private.PutJSON(accountFile, stored))
}
