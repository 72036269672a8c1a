package sandbox

import (
	"os"
	"path/filepath"
	"runtime"
)

const noManager = "the sandbox has no service manager"

// hideServiceManager puts a program that refuses every call in the place of the manager's tool. The manager knows
// a user by account and not by home folder, so a service from inside would replace the user's real one.
func hideServiceManager(bin string) error {
	name, script := "systemctl", "#!/bin/sh\necho "+noManager+" >&2\nexit 1\n"
	switch runtime.GOOS {
	case "darwin":
		name = "launchctl"
	case "windows":
		name, script = "schtasks.bat", "@echo "+noManager+" 1>&2\r\n@exit /b 1\r\n"
	}
	return os.WriteFile(filepath.Join(bin, name), []byte(script), 0o700)
}
