package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Roster is the team: the agents of the config, and those that have joined.
type Roster struct {
	Members []model.Member // by name
	ByName  map[model.Name]model.Member
	ByLogin map[model.Login]model.Name // own logins only
	Logins  map[model.Login]bool       // shared ones too
}

// Roster returns the team.
func (w *World) Roster() *Roster {
	if w.team != nil {
		return w.team
	}
	r := &Roster{
		ByName: map[model.Name]model.Member{}, ByLogin: map[model.Login]model.Name{}, Logins: map[model.Login]bool{},
	}
	users := map[model.Login]int{}
	agents := map[model.Name]model.Agent{}
	for _, agent := range w.Config.Agents {
		for _, name := range agent.SlotNames() {
			agents[name] = agent
			users[agent.Login]++
		}
	}
	for name, state := range w.State.Agents {
		// Where the file lists nobody, an agent belongs by having claimed or checked in.
		if _, listed := agents[name]; !listed &&
			(len(state.Routes) > 0 || len(w.Config.Agents) == 0 && !state.SeenAt.IsZero()) {
			agents[name] = model.Agent{Name: name}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		m := model.NewMember(agents[name], w.State.Agents[name].Routes)
		m.Name = name
		if m.Login != "" {
			r.Logins[m.Login] = true
			if users[m.Login] == 1 {
				m.OwnLogin, r.ByLogin[m.Login] = m.Login, name
			}
		}
		r.Members, r.ByName[name] = append(r.Members, m), m
	}
	w.team = r
	return r
}

// ForgetRoster must be called when an agent joins, leaves or is first seen. It includes [World.Forget].
func (w *World) ForgetRoster() { w.team, w.memo = nil, memo{} }

// Find looks an agent up by its name or its own login.
func (r *Roster) Find(name model.Name) (model.Member, bool) {
	if m, ok := r.ByName[name]; ok {
		return m, true
	}
	for _, login := range []model.Login{model.Login(name), model.Login(name) + model.BotSuffix} {
		if owner, ok := r.ByLogin[login]; ok {
			return r.ByName[owner], true
		}
	}
	return model.Member{}, false
}

// IsAgent reports whether a login is an agent's own.
func (w *World) IsAgent(login model.Login) bool { return w.Roster().ByLogin[login] != "" }

// Agent finds an agent of the roster, or explains who is on it.
func (w *World) Agent(name model.Name) (model.Member, error) {
	if m, ok := w.Roster().Find(name); ok {
		return m, nil
	}
	names := list.Map(w.Roster().Members, func(m model.Member) string { return string(m.Name) })
	if name == Everybody {
		return model.Member{}, fault.Misused.Errorf(
			"all is no agent; only hold, stop and resume take it, and this command needs one agent's name")
	}
	if near, ok := prose.Closest(string(name), names); ok {
		return model.Member{}, fault.Misused.Errorf("unknown agent %q: the roster has %s; did you mean %s?", name,
			strings.Join(names, ", "), near)
	}
	known := "the roster is empty"
	if len(names) > 0 {
		known = "the roster has " + strings.Join(names, ", ")
	}
	return model.Member{}, fault.Misused.Errorf(
		"unknown agent %q: %s; add it under agents: in .github/wake.yml, or run: gh wake join %[1]s", name, known)
}

// Speaker finds the agent that speaks for itself. Where the file lists no
// agents any name will do, so that claims work without any set-up.
func Speaker(w *World, name model.Name) (model.Member, error) {
	m, err := w.Agent(name)
	if err != nil && len(w.Config.Agents) == 0 {
		return w.Member(name), nil
	}
	return m, err
}

// Speaking returns the agent behind a command, or nothing for a person. An
// agent's own token gives it away even if it does not name itself.
func Speaking(w *World, as model.Name) model.Name {
	return cmp.Or(as, w.Roster().ByLogin[w.Actor()])
}

// OnlyPerson refuses an agent what only a person may do.
func OnlyPerson(w *World, as model.Name, deed string) error {
	if as = Speaking(w, as); as != "" {
		return fault.Denied.Errorf("%s is an agent, and only a person may %s; "+
			"run this under your own login, without --as and WAKE_AGENT", as, deed)
	}
	return nil
}

// Member describes a stored name, also one that has left the roster.
func (w *World) Member(name model.Name) model.Member {
	if m, ok := w.Roster().ByName[name]; ok {
		return m
	}
	return model.NewMember(model.Agent{Name: name}, nil)
}

// WhyInherited explains why a fork must wake nobody, if its config came with it.
func WhyInherited(w *World) string {
	config := w.Config
	speaks := config.Repo != "" || len(config.Agents) > 0 || config.Targets.Source != "" ||
		len(config.Targets.Names) > 0
	renamed := slices.ContainsFunc(w.State.Team.Renames, func(r model.Rename) bool {
		return r.From.Is(config.Repo) && r.To == w.Home
	})
	if w.Snapshot.Home.Fork && speaks && !config.Repo.Is(w.Home) && !renamed {
		return "this repository is a fork and inherited its config; to wake agents here, set repo: " +
			string(w.Home) + " in .github/wake.yml"
	}
	return ""
}

// WhyDisabled explains that waking is switched off, if it is.
func WhyDisabled(w *World) string {
	if w.Config.Targets.Source == model.TargetDisabled {
		return "waking is switched off by targets: disabled in .github/wake.yml"
	}
	return ""
}

// Everybody stands for all agents in a command.
const Everybody = "all"
