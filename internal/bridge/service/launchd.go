package service

import (
	"context"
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
const plistTemplate = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>` + agentLabel + `</string>
	<key>ProgramArguments</key>
	<array>
{{range .Command}}		<string>{{html .}}</string>
{{end}}	</array>
	<key>EnvironmentVariables</key>
	<dict>
{{range .Env}}		<key>{{.Name}}</key><string>{{html .Value}}</string>
{{end}}	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><true/>
	<key>ThrottleInterval</key><integer>30</integer>
	<key>ExitTimeOut</key><integer>{{stopSeconds}}</integer>
	<key>ProcessType</key><string>Interactive</string>
	<key>StandardErrorPath</key><string>{{html .Log}}</string>
</dict>
</plist>
`

func launchd(home string, uid int, run runner) manager {
	file := filepath.Join(home, "Library", "LaunchAgents", agentLabel+".plist")
	domain := fmt.Sprint("gui/", uid) // the user's desktop login, where the keychain is unlocked
	target := domain + "/" + agentLabel
	// shows asks whether the service is loaded, and has a text in its description.
	shows := func(text string) question {
		return func(ctx context.Context) (bool, error) {
			output, err := run(ctx, "launchctl", "print", target)
			if exit, _ := errors.AsType[exitError](err); err != nil && exit.code != noSuchService {
				return false, fmt.Errorf(
					"launchd does not answer (%w); log in at this Mac's desktop, which a LaunchAgent needs", err)
			}
			return err == nil && strings.Contains(output, text), nil
		}
	}
	loaded := shows("")
	return manager{
		name: "launchd", file: file, render: fromTemplate(plistTemplate), running: shows("\n\tstate = running\n"),
		start: [][]string{{"launchctl", "enable", target}, {"launchctl", "bootstrap", domain, file}}, stopsFirst: true,
		stop: func(ctx context.Context) error {
			if is, err := loaded(ctx); !is {
				return err
			}
			// bootout returns while the label is still taken, and also fails to say "in progress".
			_, refused := run(ctx, "launchctl", "bootout", target)
			if err := awaitEnd(ctx, loaded); err != nil {
				return errors.Join(err, refused)
			}
			return nil
		},
	}
}
