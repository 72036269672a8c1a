package wake

import (
	"maps"
	"slices"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/times"
	"example.com/gh-wake/wake/world"
)

const (
	keptRenames = 16
	// For this long an old name in a command means the new one, as turns that began before still use it.
	oldNameLasts = times.OneDay
)

// followHome makes the state home's own, if it was stored under another name.
func followHome(d *decision) error {
	home, stored := d.Snapshot.Home, d.State.Team.Home
	defer func() { d.State.Team.Home = model.Identity{Repo: home.Repo, ID: home.ID} }() // it rides along
	if stored.Repo == "" || stored.Repo == home.Repo {
		return nil
	}
	leadsTo, known := home.Repo, true
	if stored.ID != home.ID {
		leadsTo, known = world.Ask(d.World, model.NameOf{Repo: stored.Repo}, d.Began)
	}
	switch {
	case !known:
		return d.Unreadable("whether " + string(stored.Repo) + " was renamed")
	case leadsTo == home.Repo:
		rename(d, stored.Repo, home.Repo)
	case leadsTo != "" || home.Fork:
		// Its claims and unsent writes are those of a team that still has them.
		d.State = model.State{Team: model.Team{Seq: d.State.Team.Seq}}.Clone()
		moved(d, "the state branch is a copy of that of "+string(stored.Repo)+", so the state starts afresh")
	default:
		rename(d, stored.Repo, home.Repo)
		holdForLostState(d, model.Member{}, "the state branch came from "+string(stored.Repo)+
			", which GitHub does not show; if this is a copy and not its successor, unclaim what it brought along")
	}
	return nil
}

// followOthers follows the other repositories that the state names. Under its old name, an item reads as missing.
func followOthers(d *decision) {
	items := list.Map(d.Locks(), func(lock model.Lock) model.Ref { return lock.Item })
	for _, chain := range d.Chains() {
		if !chain.Ended() {
			for _, p := range chain.Tasks() {
				items = append(items, p.Task.Item)
			}
		}
	}
	looked := map[model.Repo]bool{"": true, d.Home: true}
	for _, ref := range items {
		if looked[ref.Repo] {
			continue
		}
		looked[ref.Repo] = true
		if item, known := d.Item(ref); known && item.State == model.Missing {
			name, _ := world.Ask(d.World, model.NameOf{Repo: ref.Repo}, d.Snapshot.Items[ref].ReadAt())
			if name != "" && name != ref.Repo {
				rename(d, ref.Repo, name)
			}
		}
	}
}

func rename(d *decision, from, to model.Repo) {
	before := d.State
	d.State = model.Renamed(before, from, to)
	// Where an item has a record under each name, the later one counts.
	for _, lock := range slices.SortedFunc(maps.Keys(before.Work), model.CompareLocks) {
		work := model.Renamed(before.Work[lock], from, to)
		if !changedAt(work).Before(changedAt(d.State.Work[work.Lock()])) {
			d.State.Work[work.Lock()] = work
		}
	}
	var renames []model.Rename
	for _, earlier := range list.With(before.Team.Renames, model.Rename{From: from, To: to, At: d.Now}) {
		earlier.To = model.Renamed(earlier.To, from, to)
		if earlier.From != earlier.To {
			renames = append(renames, earlier)
		}
	}
	d.State.Team.Renames = list.Tail(renames, keptRenames)
	moved(d, string(from)+" is now called "+string(to)+", and the state follows it")
}

func moved(d *decision, what string) {
	d.ForgetChains()
	d.ForgetRoster()
	d.Log(model.Event{Type: model.EventMoved, Detail: what})
	d.Warn("%s", what)
}

// calledNow returns a command with the names that its repositories have now.
func calledNow(d *decision, command Command) Command {
	if d.in.Called != "" && !d.in.Called.Is(d.Home) {
		command = model.Renamed(command, d.in.Called, d.Home)
	}
	for _, rename := range d.State.Team.Renames {
		if d.Age(rename.At) < oldNameLasts {
			command = model.Renamed(command, rename.From, rename.To)
		}
	}
	return command
}
