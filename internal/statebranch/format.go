package statebranch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Format is the version of the branch's layout that this build writes. It reads the earlier ones too.
//
//	1: the first
//	2: the outbox; protected changes, questions, filed issues and saved work in the items' records
const Format = 2

const (
	formatPath  = "format"
	metaPath    = "meta.json"
	teamPath    = "team.json"
	proofsPath  = "proofs.json"
	trainPath   = "train.json"
	landingPath = "landing.json"
	agentsDir   = "agents/"
	backoffDir  = "backoff/"
	handoffDir  = "handoffs/"
	chainDir    = "chains/"
	outboxDir   = "outbox/"
	workDir     = "work/"
	suffix      = ".json"

	keptOps = 128
)

// meta is the branch's own bookkeeping.
type meta struct {
	At      time.Time `json:"at"`      // of the commit, finer than git keeps it
	Commits int       `json:"commits"` // since the last compaction
	Ops     []string  `json:"ops"`     // the latest operation ids
	// Origin is the first operation's id. It tells a new set-up from the same one, rewound.
	Origin string `json:"origin,omitempty"`
}

func (m meta) lastOp() string {
	op, _ := list.Newest(m.Ops, func(string) bool { return true })
	return op
}

// splitPath returns a path's first folder with its slash, and the name of the record in it. A file at the top is its
// own kind.
func splitPath(path string) (kind string, name model.Name) {
	if dir, file, inFolder := strings.Cut(path, "/"); inFolder {
		return dir + "/", model.Name(strings.TrimSuffix(file, suffix))
	}
	return path, ""
}

// isStateFile reports whether this build would write such a path. Any other
// file is somebody else's, and is kept as it is.
func isStateFile(path string) bool {
	switch kind, name := splitPath(path); kind {
	case agentsDir, backoffDir, handoffDir, chainDir, outboxDir:
		parsed, err := model.ParseName(string(name))
		return err == nil && kind+string(parsed)+suffix == path
	case workDir:
		lock := lockOfPath(path)
		return !lock.Item.IsZero() && workPath(lock) == path &&
			slices.Contains([]model.Duty{model.DutyWork, model.DutyReview, model.DutyReply}, lock.Duty)
	}
	return slices.Contains([]string{formatPath, metaPath, teamPath, proofsPath, trainPath, landingPath}, path)
}

// workPath escapes a leading dot, as git refuses a folder called .git in any spelling.
func workPath(lock model.Lock) string {
	name := lock.Item.Repo.Name()
	if strings.HasPrefix(name, ".") {
		name = "%2E" + name[1:]
	}
	path := fmt.Sprintf("%s%s/%s/%d", workDir, lock.Item.Repo.Owner(), name, lock.Item.Number)
	if lock.Duty != model.DutyWork {
		path += "." + string(lock.Duty)
	}
	return path + suffix
}

// lockOfPath returns a lock without an item if the path names none.
func lockOfPath(path string) model.Lock {
	stem := strings.TrimSuffix(strings.TrimPrefix(path, workDir), suffix)
	slash := strings.LastIndex(stem, "/")
	number, duty, _ := strings.Cut(stem[slash+1:], ".")
	ref, _ := model.ParseRef(strings.Replace(stem[:max(slash, 0)], "%2E", ".", 1)+"#"+number, "")
	return model.Lock{Item: ref, Duty: model.Duty(duty)}
}

func unmarshal(data []byte, into any) bool {
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), into) == nil
}

func parseFormat(text []byte) (int, error) {
	return strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")))
}

func readFormat(branch string, files map[string][]byte) (int, error) {
	text, hasFormat := files[formatPath]
	_, hasMeta := files[metaPath]
	format, err := parseFormat(text)
	switch {
	case !hasFormat || err != nil && !hasMeta: // a project may have a script of that name
		return 0, fault.Misused.Errorf("the branch %s is not gh-wake's, as it has no format file with a version; "+
			"name another under state-branch in .github/wake.yml", branch)
	case err != nil || format < 1:
		return 0, fmt.Errorf("the format file of %s holds no version; "+
			"restore it from the branch's history, or delete the branch", branch)
	case format > Format:
		return 0, fmt.Errorf("%s has format %d, but this build reads %d; run: gh extension upgrade wake", branch,
			format, Format)
	}
	return format, nil
}

// decode reads each file by itself, so that a corrupt one harms no other.
func (v *Version) decode(branch string, files map[string][]byte) (err error) {
	if v.format, err = readFormat(branch, files); err != nil {
		return err
	}
	v.State = model.State{
		Agents: map[model.Name]model.AgentState{}, Backoffs: map[model.Name]model.Backoff{},
		Work: map[model.Lock]model.Work{},
	}
	allEntries := 0
	for _, path := range slices.Sorted(maps.Keys(files)) {
		data, why := files[path], ""
		entries, excess := measure(data, v.files[path].size)
		if allEntries += entries; allEntries > maxStateEntries {
			return errTooManyEntries
		} else if excess != nil {
			data, why = nil, excess.Error()
		}
		if lock, ok := v.decodeFile(path, data); !ok {
			v.State.Damaged = append(v.State.Damaged, damageAt(path, lock, why))
		}
	}
	if _, hasTeam := files[teamPath]; !hasTeam && len(v.meta.Ops) > 0 {
		v.State.Damaged = append(v.State.Damaged, damageAt(teamPath, model.Lock{}, "it is missing"))
	}
	slices.SortStableFunc(v.State.Chains, func(a, b model.Chain) int { return a.StartedAt.Compare(b.StartedAt) })
	slices.SortStableFunc(v.State.Outbox, func(a, b model.Write) int { return a.At.Compare(b.At) })
	return nil
}

// damageAt also says whom a file may have kept from working.
func damageAt(path string, lock model.Lock, why string) model.Damage {
	damage := model.Damage{Path: path, Lock: lock, Why: why}
	switch kind, name := splitPath(path); kind {
	case agentsDir, handoffDir:
		damage.Agent = name
	case teamPath, chainDir, outboxDir:
		damage.Everybody = true
	}
	return damage
}

func (v *Version) decodeFile(path string, data []byte) (lock model.Lock, ok bool) {
	switch kind, name := splitPath(path); kind {
	case metaPath:
		return lock, unmarshal(data, &v.meta)
	case teamPath:
		var team model.Team
		if ok = unmarshal(data, &team) && team.Seq < maxSeq; ok {
			v.State.Team = team
			v.migrateTeam(data)
		}
	case trainPath:
		var train model.Train
		if ok = unmarshal(data, &train); ok {
			v.State.Train = train
		}
	case landingPath:
		var landing model.Landing
		if ok = unmarshal(data, &landing) && (landing.Plan == nil || len(landing.Plan.Stops) > 0); ok {
			v.State.Landing = landing
		}
	case proofsPath:
		var proofs model.Proofs
		if ok = unmarshal(data, &proofs); ok {
			v.State.Proofs = proofs
		}
	case outboxDir:
		var write model.Write
		if ok = unmarshal(data, &write) && write.Key == string(name); ok {
			v.State.Outbox = append(v.State.Outbox, write)
		}
	case agentsDir:
		var agent model.AgentState
		ok = unmarshal(data, &agent) && (agent.Pulse == nil || agent.Pulse.Agent == name && len(agent.Pulse.Queue) > 0)
		if ok {
			v.State.Agents[name] = agent
		}
	case backoffDir:
		var backoff model.Backoff
		if ok = unmarshal(data, &backoff) && backoff.Valid(); ok {
			v.State.Backoffs[name] = backoff
		}
	case handoffDir:
		var handoffs []model.Handoff
		ok = unmarshal(data, &handoffs) &&
			!slices.ContainsFunc(handoffs, func(h model.Handoff) bool { return h.Agent != name })
		if ok {
			if v.State.Handoffs == nil {
				v.State.Handoffs = map[model.Name][]model.Handoff{}
			}
			v.State.Handoffs[name] = handoffs
		}
	case chainDir:
		var chain model.Chain
		if ok = unmarshal(data, &chain) && chain.Name == string(name) && len(chain.Waves) > 0; ok {
			v.State.Chains = append(v.State.Chains, chain)
		}
	case workDir:
		var work model.Work
		lock = lockOfPath(path)
		ok = unmarshal(data, &work) && workPath(work.Lock()) == path && (work.Claim == nil || work.Claim.Agent != "")
		if ok {
			v.State.Work[lock] = work
		}
	default:
		ok = true
	}
	return lock, ok
}

// encode returns a state's files by path.
func encode(state model.State) (map[string][]byte, error) {
	values := map[string]any{teamPath: state.Team}
	optional := map[string]any{proofsPath: state.Proofs, trainPath: state.Train, landingPath: state.Landing}
	for path, value := range optional {
		if data, _ := json.Marshal(value); string(data) != "{}" {
			values[path] = value
		}
	}
	for name, agent := range state.Agents {
		values[agentsDir+string(name)+suffix] = agent
	}
	for name, backoff := range state.Backoffs {
		values[backoffDir+string(name)+suffix] = backoff
	}
	for name, handoffs := range state.Handoffs {
		values[handoffDir+string(name)+suffix] = handoffs
	}
	for _, chain := range state.Chains {
		values[chainDir+chain.Name+suffix] = chain
	}
	for _, write := range state.Outbox {
		values[outboxDir+write.Key+suffix] = write
	}
	for lock, work := range state.Work {
		values[workPath(lock)] = work
	}
	files := make(map[string][]byte, len(values))
	for path, value := range values {
		data, err := marshal(value)
		if err != nil {
			return nil, fmt.Errorf("writing %s: %w", path, err)
		}
		files[path] = data
	}
	return files, nil
}

func marshal(value any) ([]byte, error) {
	data, err := json.MarshalIndent(value, "", "  ")
	return append(data, '\n'), err
}
