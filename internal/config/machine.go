package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const (
	// Format 2 has the grants of the confinement, and no allow.
	machineFormat = 2
	defaultTurns  = 4
	defaultProofs = 2
)

// Machine is what this machine runs. Nothing on GitHub can add to it.
type Machine struct {
	Turns         int            `key:"turns"`                 // at once
	Proofs        int            `key:"proofs"`                // at once; zero for the default
	Notify        []string       `key:"notify" form:"command"` // it is told what waits for a person
	StayAwake     Awake          `key:"stay-awake"`            // empty for the default
	Subscriptions []Subscription `key:"agents"`
}

// ProofsAtOnce returns how many runs of verify the machine makes at a time.
func (m Machine) ProofsAtOnce() int { return cmp.Or(m.Proofs, defaultProofs) }

func (s Subscription) isFor(host string, repo model.Repo) bool {
	return strings.EqualFold(s.Host, host) && s.Repo.Is(repo)
}

// For returns the subscriptions to one repository.
func (m Machine) For(host string, repo model.Repo) []Subscription {
	return list.Only(m.Subscriptions, func(s Subscription) bool { return s.isFor(host, repo) })
}

// Find returns an agent's subscription.
func (m Machine) Find(host string, repo model.Repo, agent model.Name) (Subscription, bool) {
	if i := m.index(host, repo, agent); i >= 0 {
		return m.Subscriptions[i], true
	}
	return Subscription{Host: host, Repo: repo, Agent: agent}, false
}

func (m Machine) index(host string, repo model.Repo, agent model.Name) int {
	return slices.IndexFunc(m.Subscriptions, func(s Subscription) bool {
		return s.isFor(host, repo) && s.Agent == agent
	})
}

// Remove drops an agent's subscription, and reports whether there was one.
func (m *Machine) Remove(host string, repo model.Repo, agent model.Name) bool {
	i := m.index(host, repo, agent)
	if i >= 0 {
		m.Subscriptions = slices.Delete(m.Subscriptions, i, i+1)
	}
	return i >= 0
}

// Put adds a subscription, or replaces the agent's earlier one.
func (m *Machine) Put(sub Subscription) {
	if i := m.index(sub.Host, sub.Repo, sub.Agent); i >= 0 {
		m.Subscriptions[i] = sub
	} else {
		m.Subscriptions = append(m.Subscriptions, sub)
	}
}

// MachinePath returns the file of the machine's config.
func (d Dirs) MachinePath() string { return filepath.Join(d.Config, "config.yml") }

// Machine reads the machine's config. No file is an empty one.
func (d Dirs) Machine() (Machine, error) {
	data, err := ReadFile(d.MachinePath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Machine{}, fmt.Errorf(
			"cannot read this machine's config: %w; check its permissions and XDG_CONFIG_HOME", err)
	}
	return parseMachine(d.MachinePath(), data)
}

// EditMachine changes the machine's config under a lock. A file that it cannot
// read, or that the change leaves as it was, is not touched.
func (d Dirs) EditMachine(change func(*Machine)) error {
	return filelock.With(context.Background(), d.MachinePath(), func() error {
		machine, err := d.Machine()
		if err != nil {
			return err
		}
		before := machine.yaml()
		change(&machine)
		after := machine.yaml()
		if after == before {
			return nil
		}
		if reread, err := parseMachine(d.MachinePath(), []byte(after)); err != nil {
			return fmt.Errorf("the change was not saved, as it could not be read back: %w", err)
		} else if reread.yaml() != after {
			return fault.Misused.Errorf("the change was not saved, as %s would not give it back exactly; "+
				"use only UTF-8 text in the command, or put the command in a script", d.MachinePath())
		}
		return atomicfile.Write(d.MachinePath(), []byte(after))
	})
}

// Awake says when a bridge with work keeps its machine from sleeping.
type Awake string

// The values of stay-awake.
const (
	AwakeOnMains Awake = "mains"
	AwakeAlways  Awake = "always"
	AwakeOff     Awake = "off"
)

func parseAwake(text string) (Awake, error) {
	switch when := Awake(strings.ToLower(text)); when {
	case AwakeOnMains, AwakeAlways, AwakeOff:
		return when, nil
	}
	on, err := ParseSwitch(text)
	if err != nil {
		return "", fmt.Errorf("%q is not allowed; use mains, always or off", text)
	} else if on {
		return AwakeOnMains, nil
	}
	return AwakeOff, nil
}

// StaysAwake returns stay-awake, which WAKE_STAY_AWAKE=off outranks.
func (m Machine) StaysAwake() Awake {
	if when, _ := parseAwake(os.Getenv("WAKE_STAY_AWAKE")); when == AwakeOff {
		return when
	}
	return cmp.Or(m.StayAwake, AwakeOnMains)
}
