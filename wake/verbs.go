package wake

import "slices"

// Say comments on an agent's item.
type Say struct {
	Agent  Name
	Item   Ref     // zero for that of its turn, or of its only claim
	Pulse  PulseID // set if it comes from a turn, which must be live
	Text   string
	Thread string // the id of a review comment to answer
}

// Ask puts a question to a person, and sets the item aside until a writer replies.
type Ask struct {
	Agent   Name
	Item    Ref
	Pulse   PulseID
	Text    string
	Options []string
}

// PostReview gives an agent's verdict on the head that it was given to review.
type PostReview struct {
	Agent    Name
	Item     Ref
	Pulse    PulseID
	Verdict  Verdict
	Body     string
	Findings []Finding
}

// Finding is a reviewer's remark on one place.
type Finding struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// FileIssue opens an issue beside an agent's item. Nobody is given it until a person vouches for it.
type FileIssue struct {
	Agent     Name
	Item      Ref
	Pulse     PulseID
	Title     string
	Body      string
	SubIssue  bool  // of Item
	BlockedBy []Ref // what the new issue waits for
}

// Publish hands in the work of a claim outside a bridge's turn. One of Submission and Protected is set.
type Publish struct {
	Agent      Name
	Item       Ref
	Submission *Submission
	Protected  *ProtectedChange
}

// Allow lets an item's work have the protected files that were shown to a writer.
type Allow struct {
	Item Ref
	As   Name // empty for a person
}

// Submits reports whether a turn's work may be published when it ends.
func (s State) Submits(agent Name, id PulseID) bool {
	pulse := s.Agents[agent].Pulse
	if !pulse.live() || pulse.ID != id || pulse.Stop != "" {
		return false
	}
	claim := s.Work[pulse.Claimed.lock()].Claim
	sunset := slices.ContainsFunc(s.Handoffs[agent], func(h Handoff) bool { return h.Pulse == id && h.Cause == SunsetDeclared })
	return claim != nil && claim.Agent == agent && !sunset
}

// Sent is the receipt of one try at a write.
type Sent struct {
	Made Ref    // the pull request or the filed issue
	URL  string // of that, or of the comment
	Err  error  // why the write still waits
}

var errNoOutbox = Failed.Errorf("this build has no outbox")

func (Say) apply(*decision) error        { return errNoOutbox }
func (Ask) apply(*decision) error        { return errNoOutbox }
func (PostReview) apply(*decision) error { return errNoOutbox }
func (FileIssue) apply(*decision) error  { return errNoOutbox }
func (Publish) apply(*decision) error    { return errNoOutbox }
func (Allow) apply(*decision) error      { return errNoOutbox }
