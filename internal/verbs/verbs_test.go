package verbs

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/gh-wake/internal/channel"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// The bridge must refuse these itself, as an agent can write to its channel without gh wake.
// The engine here can reach nothing, so a call that got as far as that would not pass.
func TestAChannelRefusesWhatIsNotTheTurnsOwn(t *testing.T) {
	live := &turn.Live{Engine: &engine.Engine{}, Turn: model.Turn{Pulse: model.Pulse{ID: "p1", Agent: "ada"}}}
	live.Engine.Site.Repo, live.Turn.Entry.Item = "acme/app", model.Ref{Repo: "acme/app", Number: 12}
	for _, row := range []struct {
		verb, args string
		fault      fault.Kind
		want       string
	}{
		{"allow", `{"item":12}`, fault.Denied, "has only these commands"},
		{"retry", `{"item":12}`, fault.Denied, "has only these commands"},
		{"resume", `{"all":true}`, fault.Denied, "has only these commands"},
		{"stop", `{}`, fault.Denied, "has only these commands"},
		{"pulse", `{"agent":"ada"}`, fault.Denied, "has only these commands"},
		{"next_item", `{}`, fault.Denied, "has only these commands"},
		{"claim_item", `{"item":13}`, fault.Denied, "has only these commands"},
		{"", ``, fault.Denied, "has only these commands"},
		{"say", `{"text":"x","item":13}`, fault.Denied, "can do nothing to acme/app#13"},
		{"say", `{"text":"x","item":"acme/web#12"}`, fault.Denied, "can do nothing to acme/web#12"},
		{"ask", `{"text":"x","item":13}`, fault.Denied, "can do nothing to acme/app#13"},
		{"review", `{"verdict":"approve","item":13}`, fault.Denied, "can do nothing to acme/app#13"},
		{"file", `{"title":"x","item":13}`, fault.Denied, "can do nothing to acme/app#13"},
		{"submit", `{"item":13}`, fault.Denied, "can do nothing to acme/app#13"},
		{"verify", `{"item":13}`, fault.Denied, "can do nothing to acme/app#13"},
		{"unclaim", `{"item":13}`, fault.Denied, "can do nothing to acme/app#13"},
		{"why", `{"subject":"acme/secret#1"}`, fault.Denied, "another repository"},
		{"say", `{"text":"x","agent":"bo"}`, fault.Denied, "cannot speak for bo"},
		{"sunset", `{"agent":"bo"}`, fault.Denied, "cannot speak for bo"},
		{"checkin", `{"agent":"bo"}`, fault.Denied, "cannot speak for bo"},
		{"sunset", `{"agent":"ada","ForAnother":true}`, fault.Misused, "unknown field"},
		{"sunset", `{"File":"notes.md"}`, fault.Misused, "unknown field"},
		{"say", `{"text":["x"]}`, fault.Misused, "arguments of say cannot be read"},
		{"say", `"x"`, fault.Misused, "arguments of say cannot be read"},
	} {
		reply := Serve(live)(t.Context(), channel.Call{Verb: row.verb, Args: json.RawMessage(row.args)})
		if reply.Fault != row.fault || !strings.Contains(reply.Error, row.want) || reply.Value != nil {
			t.Errorf("%s %s: got %+v, want the fault %d with %q", row.verb, row.args, reply, row.fault, row.want)
		}
	}
}
