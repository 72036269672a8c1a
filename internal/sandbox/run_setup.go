package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/hub"
	"example.com/gh-wake/internal/sandbox/lists"
)

func (s *Server) prepare(command Command) (*exec.Cmd, error) {
	overrides, envErr := s.Env(filepath.Join(s.dir, "home"))
	home, homeErr := emptyHome(filepath.Join(s.dir, "user"))
	clone, bin := filepath.Join(s.dir, "work", s.hub.Repos[0].Name), filepath.Join(s.dir, "bin")
	if err := cmp.Or(envErr, homeErr, s.Clone(clone)); err != nil {
		return nil, err
	}
	if err := errors.Join(installSelf(bin), hideServiceManager(bin), hidePower(bin), s.wrapGH()); err != nil {
		return nil, fmt.Errorf("prepare the sandbox's PATH: %w", err)
	}
	cmd := exec.Command(locate(command.Args[0], bin), command.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = clone, command.Stdin, command.Stdout, command.Stderr
	cmd.Env = append(slices.Concat(lists.Filter(os.Environ(), isHarmless), overrides, home),
		"PWD="+clone, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	if runtime.GOOS != "windows" {
		cmd.Env = append(cmd.Env, "WAKE_STAY_AWAKE=") // it has the stand-ins of hidePower
	}
	cmd.WaitDelay = time.Second // A child left behind may hold the output open.
	return cmd, nil
}

// locate looks for a bare name in bin first. For a path it prefers the caller's
// folder to the clone, since that is what the caller's shell completed.
func locate(program, bin string) string {
	candidate, _ := filepath.Abs(program)
	if filepath.Base(program) == program {
		candidate = filepath.Join(bin, program)
	}
	if found, err := exec.LookPath(candidate); err == nil {
		return found
	}
	return program
}

// isHarmless is false for a variable that could carry a real token, or lead to
// a real repository or to a harness's real hooks.
func isHarmless(entry string) bool {
	entry = strings.ToUpper(entry)
	return lists.HasAnyPrefix(entry, "GIT_EXEC_PATH=", "GIT_TRACE", "GH_DEBUG=", "GH_PAGER=", "GH_FORCE_TTY=") ||
		!lists.HasAnyPrefix(entry, "GH_", "GITHUB_", "WAKE_", "GIT_", "INPUT_", "ACTIONS_", "SSH_ASKPASS=",
			"CLAUDE_CONFIG_DIR=", "CODEX_HOME=")
}

func installSelf(bin string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return err
	}
	link := filepath.Join(bin, "gh-wake"+executableSuffix)
	if os.Symlink(self, link) == nil {
		return nil
	}
	// Windows reserves symbolic links for privileged users.
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(link, program, 0o700)
}

// ghWrapper runs the real gh. It makes "gh wake" work without taking the
// extension's name, and shows "gh pr" the remotes under gh's host, since gh
// disregards a remote on any other.
const ghWrapper = `#!/bin/sh
bin=${0%/*}
case $1 in
wake) [ -e "$XDG_DATA_HOME/gh/extensions/gh-wake" ] || { shift; exec "$bin/gh-wake" "$@"; } ;;
pr) export GIT_CONFIG_GLOBAL="$bin/../gh/gitconfig" ;;
esac
exec "$bin/../gh/gh" "$@"
`

const ghGitConfigFormat = `[include]
	path = ../home/gitconfig
[url "http://%s/"]
	insteadOf = %s/
`

// wrapGH puts ghWrapper in the bin folder, where there is a gh and a shell.
func (s *Server) wrapGH() error {
	gh, err := exec.LookPath("gh")
	if err != nil || runtime.GOOS == "windows" {
		return nil //nolint:nilerr // gh is optional
	}
	dir := filepath.Join(s.dir, "gh")
	// A link would break an outer sandbox's wrapper, which looks beside itself.
	if hasContent(gh, ghWrapper) {
		gh = filepath.Join(filepath.Dir(gh), "..", "gh", "gh")
	}
	return errors.Join(
		os.Mkdir(dir, 0o700),
		os.Symlink(gh, filepath.Join(dir, "gh")),
		os.WriteFile(filepath.Join(dir, "gitconfig"), fmt.Appendf(nil, ghGitConfigFormat, hub.Host, s.URL()), 0o600),
		os.WriteFile(filepath.Join(s.dir, "bin", "gh"), []byte(ghWrapper), 0o700),
	)
}

func hasContent(path, content string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(content)) {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && string(found) == content
}

// toolchainFolders are where version managers look below the home folder, unless a variable says otherwise.
var toolchainFolders = map[string]string{
	"GOPATH": "go", "RUSTUP_HOME": ".rustup", "NVM_DIR": ".nvm", "VOLTA_HOME": ".volta",
	"PYENV_ROOT": ".pyenv", "RBENV_ROOT": ".rbenv", "SDKMAN_DIR": ".sdkman",
	"ASDF_DATA_DIR": ".asdf", "MISE_DATA_DIR": ".local/share/mise",
}

// emptyHome makes a home folder, and returns the variables that name it and keep the user's toolchains in reach.
func emptyHome(dir string) ([]string, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the sandbox's home folder: %w", err)
	}
	env := []string{"HOME=" + dir, "USERPROFILE=" + dir}
	own, _ := os.UserHomeDir() // Without one there is no toolchain to keep.
	for variable, name := range toolchainFolders {
		folder := filepath.Join(own, name)
		if _, err := os.Stat(folder); own != "" && err == nil && os.Getenv(variable) == "" {
			env = append(env, variable+"="+folder)
		}
	}
	return env, nil
}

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

// hidePower puts programs that only run their command in the place of those that keep the machine awake.
func hidePower(bin string) error {
	script := []byte("#!/bin/sh\nwhile case $1 in -*) ;; *) false ;; esac; do shift; done\nexec \"$@\"\n")
	return errors.Join(os.WriteFile(filepath.Join(bin, "systemd-inhibit"), script, 0o700),
		os.WriteFile(filepath.Join(bin, "caffeinate"), script, 0o700))
}
