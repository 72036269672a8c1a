package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// agentMain is a scripted agent. Its arguments are steps, written STEP or
// KIND:STEP for one kind of work only.
func agentMain() {
	if file, logs := strings.CutPrefix(strings.Join(os.Args[1:min(2, len(os.Args))], ""), "log="); logs { // the other arguments
		path := filepath.Join(os.Getenv("WORK"), file)
		before, _ := os.ReadFile(path)
		_ = os.WriteFile(path, fmt.Appendln(before, strings.Join(os.Args[2:], " ")), 0o600)
		return
	}
	for _, argument := range os.Args[1:] {
		step, value, _ := strings.Cut(argument, "=")
		if kind, rest, limited := strings.Cut(step, ":"); limited && kind != os.Getenv("WAKE_KIND") {
			continue
		} else if limited {
			step = rest
		}
		if err := agentStep(step, value); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

func agentStep(step, value string) error {
	repo, number, _ := strings.Cut(os.Getenv("WAKE_ITEM"), "#")
	send := func(method, path string, fields map[string]any) error {
		body, _ := json.Marshal(fields)
		_, err := request(os.Getenv, os.Getenv("GH_TOKEN"), method, "/repos/"+repo+path, string(body))
		return err
	}
	post := func(path string, fields map[string]any) error { return send(http.MethodPost, path, fields) }
	switch step {
	case "as":
		return os.Setenv("GH_TOKEN", value)
	case "echo":
		fmt.Println(os.ExpandEnv(value))
	case "prompt":
		_, err := io.Copy(os.Stdout, os.Stdin)
		return err
	case "fail":
		return fmt.Errorf("the agent failed")
	case "edit":
		return os.WriteFile(cmp.Or(value, os.Getenv("WAKE_PULSE_ID")+".txt"), []byte(rand.Text()), 0o600)
	case "commit":
		return cmp.Or(agentStep("edit", ""), runGit("add", "."), runGit("commit", "-qm", "Work"))
	case "push":
		return cmp.Or(agentStep("commit", ""), runGit("push", "-q"))
	case "pr", "draft":
		return cmp.Or(agentStep("push", ""), post("/pulls", map[string]any{
			"title": "Work on " + number, "head": os.Getenv("WAKE_BRANCH"), "base": os.Getenv("WAKE_BASE"), "body": "Closes #" + number, "draft": step == "draft",
		}))
	case "comment":
		return post("/issues/"+number+"/comments", map[string]any{"body": strings.ReplaceAll(value, `\n`, "\n")})
	case "check":
		head, _ := exec.Command("git", "rev-parse", "HEAD").Output()
		return post("/statuses/"+strings.TrimSpace(string(head)), map[string]any{"context": value, "state": "failure", "description": "2 failed"})
	case "close":
		return send(http.MethodPatch, "/issues/"+number, map[string]any{"state": "closed"})
	case "die":
		self, _ := os.FindProcess(os.Getpid())
		return self.Kill()
	case "trace": // a line that all agents share
		file, err := os.OpenFile(filepath.Join(os.Getenv("WORK"), "trace"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err == nil {
			_, err = fmt.Fprintln(file, value, os.Getenv("WAKE_ITEM"), os.Getenv("WAKE_AGENT"))
			err = cmp.Or(err, file.Close())
		}
		return err
	case "die-once": // on that item
		if value == os.Getenv("WAKE_ITEM") && os.Mkdir(filepath.Join(os.Getenv("WORK"), "died"), 0o700) == nil {
			return cmp.Or(agentStep("trace", "died"), agentStep("die", ""))
		}
	case "flood": // a request's body, as long as GitHub allows
		return os.WriteFile(value, []byte(`{"body":"`+strings.Repeat(`A long line.\n`, 5000)+`"}`), 0o600)
	case "wait": // until a file of that name is in the script's folder
		return waitFor(filepath.Join(os.Getenv("WORK"), value))
	default:
		return fmt.Errorf("unknown step %q", step)
	}
	return nil
}

func waitFor(path string) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%s never came", path)
}

func runGit(args ...string) error {
	if output, err := exec.Command("git", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, output)
	}
	return nil
}
