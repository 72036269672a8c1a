package opencode

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/internal/harness"
)

// choice is the part of opencode.json that a confined turn gets.
type choice struct {
	Model     string              `json:"model,omitempty"`
	Small     string              `json:"small_model,omitempty"`
	Providers map[string]provider `json:"provider,omitempty"`
}

type provider struct {
	Name    string           `json:"name,omitempty"`
	Package string           `json:"npm,omitempty"`
	Keys    []string         `json:"env,omitempty"`
	Models  map[string]model `json:"models,omitempty"`
	Options struct {
		URL    string `json:"baseURL,omitempty"`
		Key    string `json:"apiKey,omitempty"`
		Region string `json:"region,omitempty"`
	} `json:"options"`
}

type model struct {
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Limit     json.RawMessage `json:"limit,omitempty"`
	Cost      json.RawMessage `json:"cost,omitempty"`
	Tools     *bool           `json:"tool_call,omitempty"`
	Reasoning *bool           `json:"reasoning,omitempty"`
}

// vendors has the variable and the address of the providers that most people use.
var vendors = map[string]struct{ keys, urls []string }{
	"anthropic": {[]string{"ANTHROPIC_API_KEY"}, []string{"https://api.anthropic.com"}},
	"openai": {
		[]string{"OPENAI_API_KEY"},
		[]string{"https://api.openai.com", "https://auth.openai.com", "https://chatgpt.com"},
	},
	"google": {
		[]string{"GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"},
		[]string{"https://generativelanguage.googleapis.com"},
	},
	"openrouter":     {[]string{"OPENROUTER_API_KEY"}, []string{"https://openrouter.ai"}},
	"deepseek":       {[]string{"DEEPSEEK_API_KEY"}, []string{"https://api.deepseek.com"}},
	"groq":           {[]string{"GROQ_API_KEY"}, []string{"https://api.groq.com"}},
	"mistral":        {[]string{"MISTRAL_API_KEY"}, []string{"https://api.mistral.ai"}},
	"xai":            {[]string{"XAI_API_KEY"}, []string{"https://api.x.ai"}},
	"github-copilot": {nil, []string{"https://api.githubcopilot.com"}},
	"opencode":       {[]string{"OPENCODE_API_KEY"}, nil},
}

// readChoice reads the user's settings in OpenCode's order, in which a later one wins.
func readChoice(owner harness.Owner, own string) (users choice, err error) {
	paths := []string{
		filepath.Join(own, "config.json"), filepath.Join(own, "opencode.json"), filepath.Join(own, "opencode.jsonc"),
	}
	for _, path := range append(paths, owner.Getenv("OPENCODE_CONFIG")) {
		if err := harness.ReadJSON(&users, path); err != nil {
			return users, err
		}
	}
	if text := owner.Getenv("OPENCODE_CONFIG_CONTENT"); text != "" && harness.DecodeJSON([]byte(text), &users) != nil {
		return users, errors.New("your choice of model cannot be read from OPENCODE_CONFIG_CONTENT; mend its JSON")
	}
	if users.Model == "" {
		users.Model = lastUsed(owner)
	}
	return users, nil
}

func lastUsed(owner harness.Owner) string {
	var state struct {
		Recent []struct{ ProviderID, ModelID string }
	}
	dir := owner.Dir("XDG_STATE_HOME", ".local", "state")
	if harness.ReadJSON(&state, dir, "opencode", "model.json") != nil || len(state.Recent) == 0 {
		return ""
	}
	return state.Recent[0].ProviderID + "/" + state.Recent[0].ModelID
}

var fromVariable = regexp.MustCompile(`^\{env:(\w+)\}$`)

// keepChosen leaves only the providers of the chosen models, or all if none is chosen, and no key of theirs.
func (c *choice) keepChosen(owner harness.Owner, private *harness.Settings) {
	unchosen := func(name string) bool {
		return c.Model != "" && !strings.HasPrefix(c.Model, name+"/") && !strings.HasPrefix(c.Small, name+"/")
	}
	for _, name := range slices.DeleteFunc(slices.Sorted(maps.Keys(vendors)), unchosen) {
		private.Keys = append(private.Keys, vendors[name].keys...)
		private.URLs = append(private.URLs, vendors[name].urls...)
	}
	maps.DeleteFunc(c.Providers, func(name string, _ provider) bool { return unchosen(name) })
	for _, name := range slices.Sorted(maps.Keys(c.Providers)) {
		p := c.Providers[name]
		if match := fromVariable.FindStringSubmatch(p.Options.URL); match != nil {
			p.Options.URL = owner.Getenv(match[1])
		}
		p.Options.URL, private.Keys = private.AllowURL(p.Options.URL), append(private.Keys, p.Keys...)
		if match := fromVariable.FindStringSubmatch(p.Options.Key); match != nil {
			private.Keys = append(private.Keys, match[1])
		} else if p.Options.Key != "" {
			private.Omit("the apiKey of " + name)
			p.Options.Key = ""
		} else if _, known := vendors[name]; !known && p.Options.URL != "" && len(p.Keys) == 0 {
			private.NeedsNoLogin = true
		}
		c.Providers[name] = p
	}
}
