package harness

import (
	"encoding/json"
	"slices"
	"time"

	"example.com/gh-wake/internal/proc"
	"example.com/gh-wake/wake/list"
)

// ToolsName is the name under which a harness knows [Tools].
const ToolsName = "wake"

// ToolTimeout is how long a harness is told to wait for a verb, as one may run the tests.
const ToolTimeout = time.Hour

// Tools is the MCP server that a harness is given for one run. It speaks on standard input and output.
type Tools struct {
	Command []string // none for no server
	Env     []string // NAME=value; the harness and its shell get these too
}

// Server is an MCP server as most harnesses' settings have it.
type Server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// Server returns the command in that form.
func (t Tools) Server() Server { return Server{t.Command[0], t.Command[1:]} }

// ToolsConfig returns the usual JSON around a [Server], or around a struct that adds a harness's own keys to one.
func ToolsConfig[S any](server S) string {
	text, _ := json.Marshal(map[string]map[string]S{"mcpServers": {ToolsName: server}}) // plain values always can
	return string(text)
}

// ToolVariables names the variables that the server must get, as most harnesses filter its environment.
func (j Job) ToolVariables() []string { return list.Map(j.Tools.Env, NameOf) }

// Getenv returns a variable that the job sets.
func (j Job) Getenv(name string) string { return proc.Lookup(j.environment(), name) }

func (j Job) environment() []string { return slices.Concat(j.Env, j.Tools.Env) }
