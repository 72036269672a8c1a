// Package doctor is gh wake doctor: it checks a setup, changes nothing, and
// gives each finding its cure. Begin with [Examine].
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"example.com/gh-wake/ghsource"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Status says how a check came out.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Skipped Status = "skipped"
	Warning Status = "warning" // it works, though maybe not as meant
	Broken  Status = "broken"
)

// Finding is what one check found.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Cure   string `json:"cure"` // empty if there is nothing to cure
}

// Report is all findings.
type Report struct {
	Repo     model.Repo `json:"repo"`
	OK       bool       `json:"ok"`
	Findings []Finding  `json:"findings"`
	// Fault is the gravest among what is broken, or zero.
	Fault fault.Kind `json:"-"`
}

// exam is what the checks have learnt so far.
type exam struct {
	engine *engine.Engine
	source *ghsource.Client
	report Report
	check  string // the one that is running

	home     model.Home
	access   *ghsource.Access // nil if unreadable
	settings config.Repo
	noConfig bool // the config is unreadable, so the settings are the defaults
	dryRun   engine.DryRun
	backlog  model.Backlog
	state    *model.State // nil if unreadable

	branchExists bool
	tick         []byte // the workflow that ticks; nil if it is missing or unreadable
}

// need is what must be readable for a check to run.
type need int

const (
	needsNothing need = iota
	needsRepo
	needsConfig // and the repository
)

// Examine runs every check, and goes on past failures.
func Examine(ctx context.Context, e *engine.Engine) Report {
	x := &exam{engine: e, source: e.Source(), report: Report{Repo: e.Site.Repo}}
	for _, check := range []struct {
		name  string
		run   func(context.Context)
		needs need
	}{
		{"token", x.token, needsNothing},
		{"quota", x.quota, needsRepo},
		{"config", x.config, needsNothing},
		{"scopes", x.scopes, needsRepo},
		{"backlog", x.board, needsConfig},
		{"state", x.stateBranch, needsRepo},
		{"push", x.push, needsRepo},
		{"rulesets", x.rulesets, needsRepo},
		{"workflow", x.workflow, needsRepo},
		{"ci-secrets", x.ciSecrets, needsConfig},
		{"proof", x.proof, needsConfig},
		{"landing", x.landing, needsRepo},
		{"hosted", x.hosted, needsNothing},
		{"confinement", x.confinement, needsNothing},
		{"routes", x.routes, needsNothing},
		{"team", x.team, needsRepo},
		{"reads", x.reads, needsRepo},
	} {
		x.check = check.name
		switch {
		case check.needs != needsNothing && !x.online():
			x.note(Skipped, "", "the repository could not be read")
		case check.needs == needsConfig && x.noConfig:
			x.note(Skipped, "", "the config could not be read")
		default:
			check.run(ctx)
		}
	}
	x.report.OK = x.report.Fault == 0
	return x.report
}

func (x *exam) online() bool { return x.home.Repo != "" }

func (x *exam) note(status Status, cure, format string, args ...any) {
	x.report.Findings = append(x.report.Findings, Finding{
		x.check, status, prose.OneLine(fmt.Sprintf(format, args...)), prose.OneLine(cure),
	})
}

func (x *exam) pass(format string, args ...any) { x.note(OK, "", format, args...) }

func (x *exam) warn(cure, format string, args ...any) { x.note(Warning, cure, format, args...) }

func (x *exam) broken(fault fault.Kind, cure, format string, args ...any) {
	x.report.Fault = max(x.report.Fault, fault)
	x.note(Broken, cure, format, args...)
}

func (x *exam) fail(err error) {
	x.report.Fault = max(x.report.Fault, fault.Of(err))
	x.noteError(Broken, err)
}

// Our errors give the cause, and then the next step after a semicolon or a
// full stop outside quotes.
var causeAndCure = regexp.MustCompile(`^((?:"(?:[^"\\]|\\.)*"|[^"])+?)[;.] (.+)$`)

func (x *exam) noteError(status Status, err error) {
	fallback := "run this again; if it stays, GitHub does not answer as gh-wake expects, so please report this line"
	if fault.Of(err) == fault.Denied {
		fallback = "give the token read access to it, or use another: gh auth login"
	}
	for line := range strings.Lines(err.Error()) {
		cause, cure := prose.OneLine(line), ""
		if match := causeAndCure.FindStringSubmatch(cause); match != nil {
			cause, cure = match[1], match[2]
		}
		x.note(status, cmp.Or(cure, fallback), "%s", cause)
	}
}
