package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/proc"
	"github.com/tailscale/hujson"
)

// FolderVariable names a confined harness's folder in the environment of its turn.
const FolderVariable = "WAKE_HARNESS_FOLDER"

// InHome begins a name that is in the private HOME, and not in the harness's folder.
const InHome = "~/"

// Folder describes the folder that a confined harness has in place of the user's own.
// Names in it are written with slashes.
type Folder struct {
	Variable string            // the variable that tells the harness where its folder is
	Links    map[string]string // for a harness with no such variable: from a name in HOME to a name in the folder
	Keep     []string          // patterns of its login and sessions; the rest is removed before each turn
	Drop     []string          // patterns that are removed although Keep covers them
	InHome   []string          // what it may load from HOME, which is also removed
	Choices  []string          // patterns of the variables that choose a model; none holds a secret
	Hosts    []string          // its vendor's

	// Settings fills in a turn's settings from the user's own. It writes no file.
	Settings func(Owner, *Settings) error
}

// Owner is the person whose harness runs confined.
type Owner struct {
	config.Subscription
	Folder string // the private one
	Home   string // their real one
	// Environ is this process's environment without the billing variables that are withheld.
	Environ []string
	// Stored reads a file that earlier turns left in the folder. An agent may have written it.
	// It is nil if the file is missing.
	Stored func(name string) []byte
	// HasBridgeToken reports whether a token is one with which gh-wake itself writes to GitHub.
	HasBridgeToken func(token string) bool
}

// Settings are what a confined harness starts a turn with.
type Settings struct {
	Files  map[string][]byte // by their names in the folder
	Shared map[string]string // the user's own instructions and skills, likewise; they may be missing
	Env    []string          // NAME=value
	Keys   []string          // the names of further variables that hold its login
	URLs   []string          // where its model is
	// Blocked names variables that it does not get, even if the user opts in.
	Blocked []string
	// Obstacle says why no turn can start, and the cure.
	Obstacle string
	// NeedsNoLogin means that its provider takes no stored login.
	NeedsNoLogin bool
	// StoredKey means that its stored login is an API key.
	StoredKey bool
	// Omitted names the secrets in the user's own settings, which are not copied.
	Omitted []string
}

// Getenv returns a variable of the owner's.
func (o Owner) Getenv(name string) string { return proc.Lookup(o.Environ, name) }

// Dir returns the folder that a variable names, or else one in the owner's home.
func (o Owner) Dir(variable string, inHome ...string) string {
	dir, _ := filepath.Abs(cmp.Or(o.Getenv(variable), filepath.Join(o.Home, filepath.Join(inHome...))))
	return dir
}

// Share gives a turn the named files and folders of the user's own folder, under a prefix in the private one.
func (s *Settings) Share(prefix, own string, names ...string) {
	for _, name := range names {
		s.Shared[prefix+name] = filepath.Join(own, filepath.FromSlash(name))
	}
}

// Omit notes a secret in the user's own settings that is not copied.
func (s *Settings) Omit(what string) { s.Omitted = append(s.Omitted, what) }

// PutJSON adds a file.
func (s *Settings) PutJSON(name string, content any) (err error) {
	s.Files[name], err = json.MarshalIndent(content, "", "  ")
	return err
}

// AllowURL lets a turn reach a model's address, and returns that address without any login in it.
func (s *Settings) AllowURL(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		s.Omit("the login in the address of " + parsed.Host)
		parsed.User = nil
		address = parsed.String()
	}
	if address != "" {
		s.URLs = append(s.URLs, address)
	}
	return address
}

// ReadSettings decodes a file of the user's own settings. A missing or empty one leaves the value alone.
func ReadSettings(path string, into any, decode func([]byte, any) error) error {
	data, err := config.ReadFile(path)
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); err == nil && len(bytes.TrimSpace(data)) > 0 {
		err = decode(data, into)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Errorf("your choice of model cannot be read from %s (%s); mend that file", path,
			head(first, maxQuotedBytes))
	}
	return nil
}

// ReadJSON is [ReadSettings] for a file of JSON.
func ReadJSON(into any, path ...string) error {
	return ReadSettings(filepath.Join(path...), into, DecodeJSON)
}

// DecodeJSON is [json.Unmarshal] for settings, which may have comments.
func DecodeJSON(data []byte, into any) error {
	plain, err := hujson.Standardize(append(data, '\n'))
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}

// WriteInFolder writes a file in a confined harness's folder, whatever a turn has left there.
func WriteInFolder(dir, name, text string) error {
	folder, err := hostile.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Write(name, []byte(text))
}
