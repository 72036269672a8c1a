package wake_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func FuzzParseRef(f *testing.F) {
	for _, seed := range []string{"12", " #12 ", "acme/web#3", "https://github.com/acme/app/pull/7/files#diff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		item, err := model.ParseRef(text, home)
		if err != nil {
			equal(t, "fault", fault.Of(err), fault.Misused)
			return
		}
		again, _ := model.ParseRef(item.String(), "other/repo")
		equal(t, "read back", again, item)
		// It becomes a path on the state branch, and a number that GitHub's API must hold.
		for part := range strings.SplitSeq(string(item.Repo), "/") {
			equal(t, part+" is a plain name", part != "" && part != "." && part != "..", true)
		}
		equal(t, "the number fits", item.Number > 0 && item.Number < 1<<31, true)
	})
}

func FuzzParseEnvelope(f *testing.F) {
	f.Add(`{"type":"wake-readiness","ready":false,"reason":"busy","expiresAt":"9999-12-31T23:59:59-23:00","cause":"usage-limit","agent":"ada"}`)
	f.Add(`{"type":"wake-readiness","ready":false,"expiresAt":"2030-01-01T00:00:00+24:00"}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := json.Marshal(model.ParseEnvelope(text)) // as the journal must
		equal(t, "error", err, nil)
	})
}

// FuzzComment lets a writer and a stranger say anything on a chain's task.
func FuzzComment(f *testing.F) {
	for _, seed := range []string{
		"/wake hold ada 2h lunch", "/wake hold all until 9999-12-31", "/wake resume all\n/wake status", "/wake pulse bo", "/wake retry", "/wake why #203", "/wake stop ada",
		"/wake sunset ada ## Decisions\n- a", "/wake chain dispatch ship two", "/wake chain start #1", "/wake chain reap a", "@ada-bot " + markdown.Tag("bo", model.Approve),
		`{"type":"wake-readiness","ready":false,"agent":"ada","expiresAt":"9999-12-31T23:59:59-23:00"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		s := plainWaves(t)
		s.tick()
		before := len(s.events)
		s.comment(203, stranger, body)
		s.tick()
		equal(t, "events that a stranger caused", len(s.events)-before, 0)
		s.comment(203, coworker, body)
		s.tick()
		fingerprint(t, s.state)
		_, err := json.Marshal(s.events)
		equal(t, "error", err, nil)
		answers := len(s.answers)
		s.tick()
		equal(t, "answers after another tick", len(s.answers), answers)
	})
}

// FuzzEditedState replaces one line of a stored state, as a person may on the branch. No rule may crash on it.
func FuzzEditedState(f *testing.F) {
	for line := range uint(8) {
		f.Add(line*17, "")
		f.Add(line*19, `"state": "running",`)
	}
	f.Fuzz(func(t *testing.T, line uint, text string) {
		s := plainWaves(t)
		s.tick()
		s.start("ada")
		lock := model.Lock{Item: s.state.Agents["ada"].Pulse.Claimed.Item}
		stored := struct {
			Team  model.Team
			Agent model.AgentState
			Work  model.Work
			Chain model.Chain
		}{s.state.Team, s.state.Agents["ada"], s.state.Work[lock], s.chain()}
		data, err := json.MarshalIndent(stored, "", " ")
		equal(t, "error", err, nil)
		lines := strings.Split(string(data), "\n")
		lines[line%uint(len(lines))] = text
		reflect.ValueOf(&stored).Elem().SetZero()
		if json.Unmarshal([]byte(strings.Join(lines, "\n")), &stored) != nil ||
			stored.Agent.Pulse != nil && (stored.Agent.Pulse.Agent != "ada" || len(stored.Agent.Pulse.Queue) == 0) ||
			stored.Work.Lock() != lock || stored.Work.Claim != nil && stored.Work.Claim.Agent == "" || len(stored.Chain.Waves) == 0 {
			return // such a file reads as corrupt
		}
		s.state.Team, s.state.Agents["ada"], s.state.Work[lock], s.state.Chains[0] = stored.Team, stored.Agent, stored.Work, stored.Chain
		for range 3 {
			s.preview(wake.Status{})
			s.tick()
			s.wait(3 * time.Hour)
		}
	})
}
