package service

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

const unitName = "gh-wake.service"

// systemd takes quotes, backslashes and dollars in an argument but not in a program's path, hence the shell.
// KillMode=mixed gives SIGTERM to the bridge alone, which then ends its turns without blaming their items.
// OOMPolicy keeps one agent's build from ending all. StandardError knows no quotes.
const unitTemplate = `# Written by gh wake service install. To add to it, run: systemctl --user edit gh-wake
[Unit]
Description=` + description + `
StartLimitIntervalSec=0

[Service]
ExecStart={{if containsAny .Program "\"'\\$"}}"/bin/sh" "-c" "exec \"$$0\" \"$$@\"" {{end}}
{{- range $i, $word := .Command}}{{if $i}} {{end}}"{{replace $word "$" "$$" | unit}}"{{end}}
{{range .Env}}Environment="{{unit .Name}}={{unit .Value}}"
{{end}}Restart=always
RestartSec=30
KillMode=mixed
TimeoutStopSec={{stopSeconds}}
OOMPolicy=continue
StandardError=append:{{replace .Log "%" "%%"}}

[Install]
WantedBy=default.target
`

func systemd(configHome string, run runner) manager {
	file := filepath.Join(configHome, "systemd", "user", unitName)
	systemctl := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
	has := func(ctx context.Context, property, value string) (bool, error) {
		output, err := run(ctx, systemctl("show", "--property="+property, unitName)...)
		if err != nil {
			return false, fmt.Errorf("systemd's user manager does not answer (%w); "+
				"log in directly, not through su or sudo, or have another supervisor run: gh wake bridge --all", err)
		}
		return strings.Contains(output, property+"="+value+"\n"), nil
	}
	return manager{
		name: "systemd", file: file, render: fromTemplate(unitTemplate),
		running: func(ctx context.Context) (bool, error) { return has(ctx, "ActiveState", "active") },
		// Enabled by its path, the unit is found also where the manager has another XDG_CONFIG_HOME.
		start: [][]string{
			systemctl("enable", "--force", file), systemctl("daemon-reload"), systemctl("restart", unitName),
		},
		stop: func(ctx context.Context) error {
			unknown, err := has(ctx, "LoadState", "not-found")
			if err == nil && !unknown {
				// Without its file, a unit cannot be disabled and does not start.
				if _, err = run(ctx, systemctl("stop", unitName)...); err == nil && exists(file) {
					_, err = run(ctx, systemctl("disable", unitName)...)
				}
			}
			return err
		},
	}
}
