package confine

import (
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"example.com/gh-wake/internal/confine/helper"
	"example.com/gh-wake/internal/proc"
)

// machine is what a box needs to know of the computer and the user.
type machine struct {
	env     []string
	self    string   // this program
	system  []string // the folders that every box can read
	secrets []string // what in those is not for every user
	kernel  helper.Kernel
}

var systemFolders = map[string][]string{
	"linux": {
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/snap", "/nix/store",
		"/gnu/store",
		"/run/current-system", "/home/linuxbrew/.linuxbrew", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm",
		"/var/lib/dpkg", "/var/lib/rpm", "/var/lib/alternatives", "/var/lib/ca-certificates", "/var/cache/fontconfig",
		"/etc/resolv.conf", "/etc/hosts", "/etc/localtime", // these may be links to elsewhere
	},
	"darwin": {
		"/usr", "/bin", "/sbin", "/etc", "/opt", "/nix/store", "/Applications", "/System", "/Library/Apple",
		"/Library/Developer", "/Library/Frameworks", "/Library/Java", "/Library/Fonts", "/Library/Perl",
		"/Library/Ruby",
		"/Library/Preferences/Logging", "/Library/Preferences/com.apple.dt.Xcode.plist", "/var/db/timezone",
		"/var/db/dyld", "/var/db/xcode_select_link", "/var/select", "/etc/resolv.conf",
	},
}

var thisKernel = cached(helper.Inspect)

func thisMachine() (machine, error) {
	self, err := os.Executable()
	return machine{os.Environ(), self, systemFolders[runtime.GOOS], systemSecrets(), thisKernel()}, err
}

func (m machine) variable(name string) string { return proc.Lookup(m.env, name) }

func (m machine) home() string {
	if home := m.variable("HOME"); filepath.IsAbs(home) {
		return home
	}
	return accountHome()
}

var accountHome = sync.OnceValue(func() string {
	if account, err := user.Current(); err == nil && filepath.IsAbs(account.HomeDir) {
		return account.HomeDir
	}
	return ""
})

func (m machine) inHome(names ...string) (paths []string) {
	for _, name := range names {
		if home := m.home(); home != "" {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	return paths
}

// values returns those of the variables that are set.
func (m machine) values(variables ...string) (values []string) {
	for _, name := range variables {
		if value := m.variable(name); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// privateFolders are the home, and the folders where the user's programs keep all sorts of things.
func (m machine) privateFolders() []string {
	folders := m.values("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR",
		"CARGO_HOME")
	folders = append(folders,
		m.inHome(".", ".config", ".local/share", ".local/state", ".cache", ".cargo", "Library")...)
	// Some accounts of the system have a folder such as /usr/sbin for a home.
	if home := accountHome(); home != "" && !strings.HasSuffix(home, "bin") {
		folders = append(folders, home)
	}
	return folders
}

// credentials stay hidden even in a folder that the user has made readable, unless they are named themselves.
func (m machine) credentials() []string {
	paths := append(m.values("GH_CONFIG_DIR", "GNUPGHOME", "DOCKER_CONFIG", "SSH_AUTH_SOCK"), m.inHome(
		".ssh", ".gnupg", ".netrc", ".git-credentials", ".config/gh", ".config/git/credentials", ".aws", ".azure",
		".config/gcloud", ".kube", ".docker", ".local/share/keyrings", ".password-store", "Library/Keychains")...)
	for _, folder := range m.values("XDG_CONFIG_HOME") {
		paths = append(paths, filepath.Join(folder, "gh"), filepath.Join(folder, "git", "credentials"))
	}
	for _, folder := range m.values("XDG_RUNTIME_DIR") {
		for _, name := range []string{"bus", "systemd", "keyring", "gnupg"} {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// knownSecrets are hidden whatever their mode. /System/Volumes is a second way to all of a Mac's disk.
var knownSecrets = []string{
	"/etc/shadow", "/etc/gshadow", "/etc/ssl/private", "/etc/environment", "/etc/krb5.keytab", "/System/Volumes/Data",
}

// systemSecrets matters most to root, who owns them and so needs no capability to read them.
var systemSecrets = cached(func() []string {
	const deepest, shallow = 8, 2
	found := append(secretsIn("/etc", deepest), secretsIn("/usr/local/etc", deepest)...)
	return append(append(found, secretsIn("/opt", shallow)...), knownSecrets...)
})

// secretsIn finds the sockets in a folder, and what not every user may read.
func secretsIn(folder string, depth int) (secrets []string) {
	entries, _ := os.ReadDir(folder) // then a command cannot either
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if info, err := entry.Info(); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		} else if info.Mode()&0o004 == 0 || info.Mode()&fs.ModeSocket != 0 {
			secrets = append(secrets, path)
		} else if entry.IsDir() && depth > 1 {
			secrets = append(secrets, secretsIn(path, depth-1)...)
		}
	}
	return secrets
}

// A bridge runs for weeks, so what it has learnt of the machine expires.
const knowledgeLasts = time.Minute

// cached calls learn again only once its last answer has expired.
func cached[T any](learn func() T) func() T {
	var (
		mutex sync.Mutex
		value T
		until time.Time
	)
	return func() T {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Now().After(until) {
			value, until = learn(), time.Now().Add(knowledgeLasts)
		}
		return value
	}
}
