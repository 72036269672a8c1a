package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/harness"
	"github.com/pelletier/go-toml/v2"
)

const folderVariable = "CODEX_HOME"

var folder = harness.Folder{
	Variable: folderVariable,
	Keep: []string{
		"auth.json", "installation_id", "sessions", "archived_sessions", "state_*.sqlite*",
		"thread_history_*.sqlite*",
	},
	InHome:   []string{".codex"},
	Choices:  []string{"OPENAI_BASE_URL", "OPENAI_ORGANIZATION", "OPENAI_PROJECT", "CODEX_OSS_BASE_URL"},
	Hosts:    []string{"chatgpt.com:443", "*.chatgpt.com:443", "api.openai.com:443", "auth.openai.com:443"},
	Settings: settings,
}

// choice is the part of config.toml that chooses a model.
type choice struct {
	Model      string `toml:"model,omitempty"`
	Provider   string `toml:"model_provider,omitempty"`
	Effort     string `toml:"model_reasoning_effort,omitempty"`
	Verbosity  string `toml:"model_verbosity,omitempty"`
	Tier       string `toml:"service_tier,omitempty"`
	Window     int64  `toml:"model_context_window,omitempty"`
	CompactAt  int64  `toml:"model_auto_compact_token_limit,omitempty"`
	OpenAIURL  string `toml:"openai_base_url,omitempty"`
	ChatGPTURL string `toml:"chatgpt_base_url,omitempty"`
}

type provider struct {
	Name          string            `toml:"name,omitempty"`
	URL           string            `toml:"base_url,omitempty"`
	Wire          string            `toml:"wire_api,omitempty"`
	Key           string            `toml:"env_key,omitempty"`
	HeaderKeys    map[string]string `toml:"env_http_headers,omitempty"`
	Query         query             `toml:"query_params,omitempty"`
	UsesLogin     bool              `toml:"requires_openai_auth,omitempty"`
	Retries       *int              `toml:"request_max_retries,omitempty"`
	StreamRetries *int              `toml:"stream_max_retries,omitempty"`
	IdleTimeout   int64             `toml:"stream_idle_timeout_ms,omitempty"`

	// These may be secrets, and are read only to name them.
	Token   string            `toml:"experimental_bearer_token,omitempty"`
	Headers map[string]string `toml:"http_headers,omitempty"`
}

type query struct {
	Version string `toml:"api-version,omitempty"`
}

type configFile struct {
	choice
	Updates   bool   `toml:"check_for_update_on_startup"`
	Store     string `toml:"cli_auth_credentials_store"`
	Analytics struct {
		Enabled *bool `toml:"enabled,omitempty"`
	} `toml:"analytics,omitempty"`
	Providers map[string]provider `toml:"model_providers,omitempty"`
}

// Codex knows where these providers listen on the user's machine.
var localProviders = map[string]string{"ollama": "http://localhost:11434", "lmstudio": "http://localhost:1234"}

func settings(owner harness.Owner, private *harness.Settings) (err error) {
	own := owner.Dir(folderVariable, ".codex")
	var file configFile
	layers := []string{"config.toml"}
	if profile := option(owner.Command, "", "--profile", "-p"); profile != "" {
		layers = append(layers, filepath.Base(profile)+".config.toml")
	}
	for _, name := range layers {
		if err := harness.ReadSettings(filepath.Join(own, name), &file, toml.Unmarshal); err != nil {
			return err
		}
		private.Files[name] = nil // the first gets what all say
	}
	file.Updates, file.Store = false, "file"
	file.OpenAIURL, file.ChatGPTURL = private.AllowURL(file.OpenAIURL), private.AllowURL(file.ChatGPTURL)
	name := cmp.Or(strings.Trim(option(owner.Command, "model_provider=", "-c", "--config"), `"'`), file.Provider)
	if chosen, custom := file.Providers[name]; custom {
		file.Providers = map[string]provider{name: withoutSecrets(chosen, private)}
		if chosen.Key != "" && os.Getenv(chosen.Key) == "" {
			private.Obstacle = "its harness is not logged in, as " + chosen.Key +
				" is not set; set it where the bridge runs"
		}
	} else {
		file.Providers, private.NeedsNoLogin = nil, private.AllowURL(localProviders[name]) != ""
	}
	var login struct {
		Key    string    `json:"OPENAI_API_KEY"`
		Tokens *struct{} `json:"tokens"` // of a subscription, which may come with a key too
	}
	_ = json.Unmarshal(owner.Stored("auth.json"), &login) // it may not have signed in yet
	private.StoredKey = login.Key != "" && login.Tokens == nil
	private.Share("", own, "AGENTS.md", "AGENTS.override.md", "skills")
	private.Share(harness.InHome, owner.Home, ".agents/skills")
	private.Files["config.toml"], err = toml.Marshal(file)
	return err
}

func withoutSecrets(p provider, private *harness.Settings) provider {
	if p.Token != "" {
		private.Omit("experimental_bearer_token")
	}
	if len(p.Headers) > 0 {
		private.Omit("http_headers")
	}
	p.URL, p.Token, p.Headers = private.AllowURL(p.URL), "", nil
	private.Keys, private.NeedsNoLogin = append(slices.Sorted(maps.Values(p.HeaderKeys)), p.Key), !p.UsesLogin
	return p
}
