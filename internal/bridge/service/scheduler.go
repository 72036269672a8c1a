package service

import (
	"context"
	"errors"
	"fmt"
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
// keeps a window from opening.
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
      <Arguments>%[3]s</Arguments>
    </Exec>
  </Actions>
</Task>
`

// The Task Scheduler expands these, and has no way to escape them.
var taskVariable = regexp.MustCompile(`%[^%\\"]+%|\$\(`)

// scheduler is Windows's Task Scheduler. A Windows service would not have the
// user's logins. The task runs [Host].
type scheduler struct {
	folder folder
	sid    string
	run    runner
}

func (scheduler) name() string { return "Task Scheduler" }

func (m scheduler) file() string { return filepath.Join(string(m.folder), "task.xml") }

// task is named after its user, since all users' tasks share one folder.
func (m scheduler) task() string { return "gh-wake-" + m.sid }

func (m scheduler) render(spec Spec) ([]byte, error) {
	for _, path := range []string{spec.Program, string(m.folder)} {
		if found := taskVariable.FindString(path); found != "" {
			return nil, fault.Misused.Errorf(
				"the Task Scheduler would read %q in %s as a variable; use a folder without it", found, path)
		}
	}
	// A Windows path holds no quote, and these end in no backslash.
	arguments := fmt.Sprintf(`--headless "%s" service run "%s"`, spec.Program, m.folder)
	text := fmt.Sprintf(taskFormat, xmlText(description), xmlText(m.sid), xmlText(arguments))
	return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
}

// running asks the host's lock, since schtasks answers in the user's language.
func (m scheduler) running(context.Context) (bool, error) { return filelock.Held(m.folder.hostLock()) }

func (m scheduler) start(ctx context.Context) error {
	if err := m.stop(ctx); err != nil {
		return err
	}
	if _, err := m.run(ctx, "schtasks", "/Create", "/TN", m.task(), "/XML", m.file(), "/F"); err != nil {
		return err
	}
	_, err := m.run(ctx, "schtasks", "/Run", "/TN", m.task())
	return err
}

// stop asks the host to end, where schtasks /End would kill it before its turns are recorded.
func (m scheduler) stop(ctx context.Context) error {
	_, err := m.run(ctx, "schtasks", "/Query", "/TN", m.task())
	if err == nil {
		_, err = m.run(ctx, "schtasks", "/Delete", "/TN", m.task(), "/F")
	} else if _, noSuchTask := errors.AsType[refusal](err); noSuchTask {
		err = nil
	}
	if err != nil {
		return err
	}
	if err := atomicfile.Write(m.folder.stopRequest(), nil); err != nil {
		return err
	}
	return errors.Join(awaitEnd(ctx, m.running), os.RemoveAll(m.folder.stopRequest()))
}
