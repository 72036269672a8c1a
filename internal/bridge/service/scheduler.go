package service

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/wake/fault"
	"golang.org/x/text/encoding/unicode"
)

// RestartOnFailure covers only a task that fails to launch. So a second trigger
// fires every minute, and is ignored while the bridge runs. conhost --headless
// keeps a window from opening. A Windows path holds no quote, and these end in no backslash.
const taskFormat = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>%[1]s</Description></RegistrationInfo>
  <Triggers>
    <LogonTrigger><UserId>%[2]s</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="User">
      <UserId>%[2]s</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>%%SystemRoot%%\System32\conhost.exe</Command>
      <Arguments>--headless &#34;%[3]s&#34; service run &#34;%[4]s&#34;</Arguments>
    </Exec>
  </Actions>
</Task>
`

// The Task Scheduler expands these, and has no way to escape them.
var taskVariable = regexp.MustCompile(`%[^%\\"]+%|\$\(`)

// scheduler is Windows's Task Scheduler. A Windows service would not have the
// user's logins. The task runs [Host].
func scheduler(dir, sid string, run runner) manager {
	file, own := filepath.Join(dir, "task.xml"), filesIn(dir)
	task := "gh-wake-" + sid // all users' tasks share one folder
	// The host's lock tells, since schtasks answers in the user's language.
	running := func(context.Context) (bool, error) { return filelock.Held(own.hostLock) }
	return manager{
		name: "Task Scheduler", file: file, running: running, stopsFirst: true,
		start: [][]string{{"schtasks", "/Create", "/TN", task, "/XML", file, "/F"}, {"schtasks", "/Run", "/TN", task}},
		render: func(spec Spec) ([]byte, error) {
			for _, path := range []string{spec.Program, dir} {
				if found := taskVariable.FindString(path); found != "" {
					return nil, fault.Misused.Errorf(
						"the Task Scheduler would read %q in %s as a variable; use a folder without it", found, path)
				}
			}
			escape := html.EscapeString
			return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(
				fmt.Appendf(nil, taskFormat, escape(description), escape(sid), escape(spec.Program), escape(dir)))
		},
		// The host is asked to end, as schtasks /End would kill it before its turns are recorded.
		stop: func(ctx context.Context) error {
			_, err := run(ctx, "schtasks", "/Query", "/TN", task)
			if _, noSuchTask := errors.AsType[exitError](err); noSuchTask {
				err = nil
			} else if err == nil {
				_, err = run(ctx, "schtasks", "/Delete", "/TN", task, "/F")
			}
			if err == nil {
				err = atomicfile.Write(own.stopRequest, nil)
			}
			if err != nil {
				return err
			}
			return errors.Join(awaitEnd(ctx, running), os.RemoveAll(own.stopRequest))
		},
	}
}
