package wake

import (
	"regexp"
	"slices"
	"strings"
)

// An item's record remembers this many remarks that only it can attribute.
const keptRelays = 20

// What gh-wake posts for an agent starts with the agent's tag and the write's key. Its own comments
// end with the key. A mark anywhere else may be somebody's text, and means nothing.
var (
	relayedPattern = regexp.MustCompile(`^<!-- gh-wake:agent=(\S+)(?: verdict=(approve|request-changes))? -->\r?\n<!-- gh-wake:key=([\w-]+)(?: head=(\w+))? -->`)
	lastKeyPattern = regexp.MustCompile(`^<!-- gh-wake:key=([\w-]+) -->$`)
)

// KeyMark returns the hidden line by which a write is found again.
func KeyMark(key string) string { return "<!-- gh-wake:key=" + key + " -->" }

// HasKey reports whether a text holds the mark of a write, wherever an edit has moved it.
func HasKey(body, key string) bool { return strings.Contains(body, "<!-- gh-wake:key="+key+" ") }

// IsRelayed reports whether a text is marked as one that gh-wake has posted for an agent.
func IsRelayed(body string) bool { return strings.Contains(body, "<!-- gh-wake:key=") }

// RelayMark returns the hidden lines that start what gh-wake posts for an agent.
// A verdict comes with the commit that it is about.
func RelayMark(w Write, verdict Verdict, head string) string {
	if head == "" {
		return Tag(w.Agent, verdict) + "\n" + KeyMark(w.Key)
	}
	return Tag(w.Agent, verdict) + "\n" + KeyMark(w.Key+" head="+head)
}

// relayedSpeech reads a [RelayMark], whatever Markdown follows it.
func relayedSpeech(body string) Speech {
	match := relayedPattern.FindStringSubmatch(body)
	if match == nil {
		return Speech{}
	}
	name, err := ParseName(match[1])
	if err != nil {
		return Speech{}
	}
	return Speech{Tagged: name, Verdict: Verdict(match[2]), Key: match[3], Head: match[4]}
}

func lastKey(body string) string {
	body = strings.TrimSpace(body)
	if match := lastKeyPattern.FindStringSubmatch(body[strings.LastIndexByte(body, '\n')+1:]); match != nil {
		return match[1]
	}
	return ""
}

// Relay is a remark that gh-wake posted for an agent, and that neither its author nor a tag shows to be the agent's:
// it was posted by a workflow's token, or is the empty review that GitHub wraps around a reply.
type Relay struct {
	ID    string `json:"id"`
	Agent Name   `json:"agent"`
}

// relayedFor returns the agent for which the state knows a remark to have been posted.
func (d *decision) relayedFor(remark Remark) Name {
	if remark.Key != "" {
		if w, waits := d.write(remark.Key); waits && slices.Contains(w.Logins(), remark.Author) {
			return w.Agent
		}
	}
	relay, _ := newest(d.state.Work[Lock{Item: remark.Item}].Relays, func(r Relay) bool { return r.ID == remark.ID })
	return relay.Agent
}

// noteRelayed follows the arrival of an agent's words.
func (d *decision) noteRelayed(w Write, receipt Sent) {
	// What was read before they were there would call for them again.
	d.activitySince(w.Item.Repo, earliest(receipt.At.Add(clockSlack), d.Began))
	if _, isPull := d.openPull(w.Item); isPull {
		d.pullsSince(w.Item.Repo, earliest(receipt.At.Add(clockSlack), d.Began))
	}
	if !receipt.Write.Sending.Login.IsBot() && len(receipt.Remarks) < 2 {
		return
	}
	work := d.work(Lock{Item: w.Item})
	for _, id := range receipt.Remarks {
		work.Relays = with(work.Relays[max(0, len(work.Relays)+1-keptRelays):], Relay{id, w.Agent})
	}
	d.putWork(work)
}
