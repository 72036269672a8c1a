package service

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

const unitName = "gh-wake.service"

// KillMode=mixed gives SIGTERM to the bridge alone, which then ends its turns
// without blaming their items. OOMPolicy keeps one agent's build from ending all.
const unitFormat = `# Written by gh wake service install. To add to it, run: systemctl --user edit gh-wake
[Unit]
Description=%s
StartLimitIntervalSec=0

[Service]
ExecStart=%s
%sRestart=always
RestartSec=%.0f
KillMode=mixed
TimeoutStopSec=%.0f
OOMPolicy=continue
StandardError=append:%s

[Install]
WantedBy=default.target
`

type systemd struct {
	configHome string
	run        runner
}

func (systemd) name() string { return "systemd" }

func (m systemd) file() string { return filepath.Join(m.configHome, "systemd", "user", unitName) }

func (systemd) render(spec Spec) ([]byte, error) {
	words := spec.command()
	if strings.ContainsAny(spec.Program, `"'\$`) {
		// systemd takes these in an argument, but not in a program's path.
		words = append([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, words...)
	}
	for i, word := range words {
		words[i] = unitQuote(strings.ReplaceAll(word, "$", "$$"))
	}
	var env string
	for _, v := range spec.Env {
		env += "Environment=" + unitQuote(v.Name+"="+v.Value) + "\n"
	}
	log := strings.ReplaceAll(spec.Log, "%", "%%") // this setting knows no quotes
	return fmt.Appendf(nil, unitFormat, description, strings.Join(words, " "), env, restartPause.Seconds(),
		stopTimeout.Seconds(), log), nil
}

func unitQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(text) + `"`
}

func (m systemd) control(ctx context.Context, args ...string) (string, error) {
	return m.run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

func (m systemd) has(ctx context.Context, property, value string) (bool, error) {
	output, err := m.control(ctx, "show", "--property="+property, unitName)
	if err != nil {
		return false, fmt.Errorf("systemd's user manager does not answer (%w); "+
			"log in directly, not through su or sudo, or have another supervisor run: gh wake bridge --all", err)
	}
	return strings.Contains(output, property+"="+value+"\n"), nil
}

func (m systemd) running(ctx context.Context) (bool, error) {
	return m.has(ctx, "ActiveState", "active")
}

func (m systemd) start(ctx context.Context) error {
	// Enabled by its path, the unit is found also where the manager has another XDG_CONFIG_HOME.
	for _, args := range [][]string{{"enable", "--force", m.file()}, {"daemon-reload"}, {"restart", unitName}} {
		if _, err := m.control(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (m systemd) stop(ctx context.Context) error {
	if unknown, err := m.has(ctx, "LoadState", "not-found"); err != nil || unknown {
		return err
	}
	if _, err := m.control(ctx, "stop", unitName); err != nil || !exists(m.file()) {
		return err // without its file, a unit cannot be disabled and does not start
	}
	_, err := m.control(ctx, "disable", unitName)
	return err
}
