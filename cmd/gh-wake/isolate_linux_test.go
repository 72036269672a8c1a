package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/gh-wake/internal/confine"
	"example.com/gh-wake/internal/testenv"
	"golang.org/x/sys/unix"
)

const (
	stageVariable = "WAKE_TEST_ISOLATED"
	// The isolated run has its users' homes here, as a harness trusts the temp folder more than a real home.
	homesFolder = "/srv"
	plainUser   = 1000
)

// In the isolated run, these names lead to its own loopback.
var vendorHosts = []string{"api.anthropic.com", "platform.claude.com", "auth.openai.com", "chatgpt.com"}

// isolated runs the calling test again with nothing of this machine's user, as a user who is
// not root, in namespaces that have only loopback and end all their processes with it. It
// returns the folder of the harnesses' npm packages there, and nothing outside.
func isolated(t *testing.T) (packages string) {
	t.Helper()
	packages = os.Getenv("WAKE_TEST_HARNESSES")
	switch os.Getenv(stageVariable) {
	case "user":
		return packages
	case "root":
		prepareNamespaces(t)
		runAsPlainUser(t)
		return ""
	}
	unshare := []string{"--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if packages == "" {
		testenv.Lacking(t, "WAKE_TEST_HARNESSES names no node_modules folder with the agent CLIs")
	} else if output, err := exec.Command("unshare", append(unshare, "true")...).CombinedOutput(); err != nil {
		testenv.Lacking(t, "no network namespace can be made: "+err.Error()+" "+string(output))
	}
	path := []string{"/usr/bin", "/bin"}
	for _, name := range []string{"go", "npm", "node", "git"} {
		needProgram(t, name)
		program, _ := exec.LookPath(name)
		path = append([]string{filepath.Dir(program)}, path...)
	}
	if program, err := exec.LookPath("bwrap"); err == nil {
		path = append(path, filepath.Dir(program))
	}
	// Not in parallel: the CLIs alone keep a small machine busy.
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// A socket's path must be short, which that of t.TempDir is not.
	scratch, err := os.MkdirTemp("", "w")
	if err != nil {
		t.Fatal(err)
	}
	defer removeAll(scratch)
	tests, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	if strings.Contains(tests, "|") {
		subtests = "" // they are those of the last alternative
	}
	cmd := exec.Command("unshare", append(unshare, self, "-test.v", "-test.timeout=8m", "-test.run=^"+t.Name()+"$/"+subtests)...)
	cmd.Env = []string{
		"WAKE_TEST_LONG=" + os.Getenv("WAKE_TEST_LONG"),
		"PATH=" + strings.Join(path, ":"), "HOME=" + scratch, "TMPDIR=" + scratch, stageVariable + "=root", "WAKE_TEST_HARNESSES=" + packages,
		confine.Variable + "=" + os.Getenv(confine.Variable), "CI=" + os.Getenv("CI"),
	}
	output, err := cmd.CombinedOutput()
	if t.Logf("%s", output); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+"/") {
		t.Errorf("the isolated run did not pass: %v", err)
	}
	return ""
}

// removeAll also removes Go's module cache, whose folders are read-only.
func removeAll(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

// prepareNamespaces changes only what this process's own namespaces see.
func prepareNamespaces(t *testing.T) {
	raiseLoopback(t)
	scratch := os.Getenv("TMPDIR")
	err := os.WriteFile("/proc/sys/net/ipv4/ip_unprivileged_port_start", []byte("0"), 0)
	for target, text := range map[string]string{
		"/etc/hosts":  "127.0.0.1 localhost " + strings.Join(vendorHosts, " ") + "\n",
		"/etc/passwd": fmt.Sprintf("root:x:0:0::%s:/bin/bash\nzoe:x:%d:%[2]d::%[1]s:/bin/bash\n", scratch, plainUser),
	} {
		own := filepath.Join(scratch, filepath.Base(target))
		err = errors.Join(err, os.WriteFile(own, []byte(text), 0o644), unix.Mount(own, target, "", unix.MS_BIND, ""))
	}
	homes := filepath.Join(scratch, "homes")
	if err = errors.Join(err, os.Mkdir(homes, 0o755), unix.Mount(homes, homesFolder, "", unix.MS_BIND, "")); err != nil {
		t.Fatal(err)
	}
}

func runAsPlainUser(t *testing.T) {
	cmd := exec.Command(os.Args[0], os.Args[1:]...)
	ids := []syscall.SysProcIDMap{{ContainerID: plainUser, HostID: 0, Size: 1}}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: ids, GidMappings: ids}
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), stageVariable+"=user"), os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
}

func raiseLoopback(t *testing.T) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err == nil {
		request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	if err != nil {
		t.Fatal(err)
	}
}
