package service

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	agentLabel = "gh-wake.bridge"
	// launchctl's exit code for a service that is not loaded.
	noSuchService = 113
)

// ProcessType Interactive spares the agents' builds the throttling of background jobs.
const plistFormat = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key>
	<array>
%s	</array>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><true/>
	<key>ThrottleInterval</key><integer>%.0f</integer>
	<key>ExitTimeOut</key><integer>%.0f</integer>
	<key>ProcessType</key><string>Interactive</string>
	<key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`

type launchd struct {
	home string
	uid  int
	run  runner
}

func (launchd) name() string { return "launchd" }

func (m launchd) file() string {
	return filepath.Join(m.home, "Library", "LaunchAgents", agentLabel+".plist")
}

func (launchd) render(spec Spec) ([]byte, error) {
	var words, env string
	for _, word := range spec.command() {
		words += fmt.Sprintf("\t\t<string>%s</string>\n", xmlText(word))
	}
	for _, v := range spec.Env {
		env += fmt.Sprintf("\t\t<key>%s</key><string>%s</string>\n", v.Name, xmlText(v.Value))
	}
	return fmt.Appendf(nil, plistFormat, agentLabel, words, env, restartPause.Seconds(),
		stopTimeout.Seconds(), xmlText(spec.Log)), nil
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}

// domain is the user's desktop login, where the keychain is unlocked.
func (m launchd) domain() string { return fmt.Sprintf("gui/%d", m.uid) }

func (m launchd) target() string { return m.domain() + "/" + agentLabel }

// describe returns nothing for a service that is not loaded.
func (m launchd) describe(ctx context.Context) (string, error) {
	output, err := m.run(ctx, "launchctl", "print", m.target())
	if failure, ok := errors.AsType[refusal](err); ok && failure.code == noSuchService {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf(
			"launchd does not answer (%w); log in at this Mac's desktop, which a LaunchAgent needs", err)
	}
	return output, nil
}

func (m launchd) loaded(ctx context.Context) (bool, error) {
	output, err := m.describe(ctx)
	return output != "", err
}

func (m launchd) running(ctx context.Context) (bool, error) {
	output, err := m.describe(ctx)
	return strings.Contains(output, "\n\tstate = running\n"), err
}

func (m launchd) start(ctx context.Context) error {
	if err := m.stop(ctx); err != nil {
		return err
	}
	if _, err := m.run(ctx, "launchctl", "enable", m.target()); err != nil {
		return err
	}
	_, err := m.run(ctx, "launchctl", "bootstrap", m.domain(), m.file())
	return err
}

// stop waits, since bootout returns while the label is still taken.
func (m launchd) stop(ctx context.Context) error {
	if loaded, err := m.loaded(ctx); err != nil || !loaded {
		return err
	}
	_, refused := m.run(ctx, "launchctl", "bootout", m.target()) // it also fails to say "in progress"
	if err := awaitEnd(ctx, m.loaded); err != nil {
		return errors.Join(err, refused)
	}
	return nil
}
