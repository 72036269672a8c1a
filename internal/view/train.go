package view

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Train is the JSON of train.
type Train struct {
	// ID and Head are those of a train that was proven as a whole.
	ID    *string `json:"id"`
	Head  *string `json:"head"`
	Pulls []Pull  `json:"pulls"`
}

// Pull is the JSON of an agent's open pull request.
type Pull struct {
	Pull     model.Ref   `json:"pull"`
	Item     *model.Ref  `json:"item"`
	Agent    model.Name  `json:"agent"`
	Title    string      `json:"title"`
	Head     string      `json:"head"`
	StandsOn []model.Ref `json:"standsOn"`
	Proof
	// Obstacle says why no merge is advised.
	Obstacle *string `json:"obstacle"`
}

// Proof is the JSON of what is proven of a commit.
type Proof struct {
	State    model.PullState  `json:"state"`
	Reason   string           `json:"reason"`
	Risk     string           `json:"risk"`
	Risks    []string         `json:"risks"`
	Notes    []model.PullNote `json:"notes"`
	Findings []string         `json:"evidence"`
	Failure  *failureJSON     `json:"failure"`
}

type failureJSON struct {
	Command string `json:"command"`
	How     string `json:"how"`
	Output  string `json:"output"`
}

// ProofJSON returns the JSON of an assessment's proof.
func ProofJSON(a model.Assessment) Proof {
	shape := Proof{
		State: a.Standing(), Reason: cmp.Or(a.Landing, a.Why), Risk: a.Risk(), Risks: OrEmpty(a.Risks),
		Notes: OrEmpty(a.Notes), Findings: OrEmpty(a.Findings()),
	}
	if proof := a.Evidence.Proof; proof != nil && proof.Run.Failure != nil {
		failure := proof.Run.Failure
		shape.Failure = &failureJSON{failure.Command, failure.How, failure.Output}
	}
	return shape
}

// TrainJSON returns the JSON of train.
func TrainJSON(report *explain.TrainReport) Train {
	return Train{OrNull(report.ID), OrNull(report.Head), Mapped(report.Pulls, pullJSON)}
}

func pullJSON(a model.Assessment) Pull {
	return Pull{
		a.Pull, OrNull(a.Issue), a.Agent, a.Title, a.Evidence.Head, OrEmpty(a.StandsOn), ProofJSON(a),
		OrNull(a.Obstacle),
	}
}

const pullHeader = "PULL REQUEST | STATE | RISK | TITLE | EVIDENCE"

func (s Screen) pullRow(a model.Assessment) []string {
	why := a.Why
	if a.State == model.PullProven && a.Obstacle+strings.Join(a.Risks, "") != "" {
		why = strings.Trim(a.Obstacle+"; "+strings.Join(a.Risks, "; "), "; ")
	}
	if len(a.StandsOn) > 0 && a.State == model.PullProven {
		why += "; it stands on " + model.NameAll(a.StandsOn)
	}
	return []string{a.Pull.String(), a.Word(), a.Risk(), a.Title, s.Clock.Reword(cmp.Or(a.Landing, why))}
}

// Train lists the agents' open pull requests, each with how far it has come.
func (s Screen) Train(report *explain.TrainReport) error {
	err := s.table(pullHeader, Mapped(report.Pulls, s.pullRow))
	if len(report.Pulls) == 0 {
		s.Remark("No agent has an open pull request.")
	} else if command := report.Command(); command != "" {
		s.Remark("The train is %s. To try it: gh wake train checkout. To land it: %s", report.ID, command)
	} else if report.ID != "" {
		s.Remark("The train is %s. To try it: gh wake train checkout", report.ID)
	}
	return err
}

// Landed says how a landing has ended.
func (s Screen) Landed(landed []model.Ref, waiting []model.Held, titles model.Titles) {
	line := func(pull model.Ref, says string) {
		row := s.titled(0, prose.OneLine(titles[pull]), pull.String(), says)
		_, _ = fmt.Fprintln(s.Out, row[0], strings.Join(row[1:], "\t"))
	}
	for _, pull := range landed {
		line(pull, s.Paint("32")("has landed"))
	}
	for _, held := range waiting {
		line(held.Pull, s.Paint("33")("waits:")+" "+s.Sprintf("%s", held.Reason))
	}
	if len(landed)+len(waiting) == 0 {
		s.Remark("Nothing is to land. To see the agents' pull requests, run: gh wake train")
	}
}

// Proof shows what gh wake verify has found.
func (s Screen) Proof(a model.Assessment) error {
	s.Line("It is %s.", a.Headline())
	for _, finding := range a.Findings() {
		s.Line("- %s", finding)
	}
	proof := a.Evidence.Proof
	failure := cmp.Or(proof.Run.Failure, proof.Tests.BreaksOld)
	if failure == nil || failure.Output == "" {
		return nil
	}
	// The bar keeps a line of the output from being taken for ours, or for a workflow's command.
	return s.Text("\n| " + strings.ReplaceAll(prose.Printable(failure.Output), "\n", "\n| ") + "\n")
}
