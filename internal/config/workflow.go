package config

import (
	"cmp"
	"regexp"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// ParseWorkflow reads a workflow of GitHub Actions, within the limits of our
// own files. It checks nothing that is GitHub's to check, and never fails: a
// file that it cannot read has a Problem.
func ParseWorkflow(path string, data []byte) model.Workflow {
	workflow := model.Workflow{File: path}
	root, err := parse(path, data)
	if err == nil {
		top := root.fields()
		workflow.Name, workflow.Triggers = cmp.Or(top["name"].scalar(), path), readTriggers(top["on"])
		shared := secretsIn(top["env"], 0)
		for _, entry := range top["jobs"].entries() {
			job := readJob(entry.val)
			job.ID = strings.ToLower(entry.key.exact())
			job.Permissions = cmp.Or(job.Permissions, readPermissions(top["permissions"]))
			if job.Calls == "" { // a called workflow does not get its caller's env
				job.Secrets = append(job.Secrets, shared...)
			}
			job.Secrets = list.SortedSet(job.Secrets)
			workflow.Jobs = append(workflow.Jobs, job)
		}
		err = root.doc.err()
	}
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		cause, _, _ := strings.Cut(first, "; ")
		return model.Workflow{File: path, Problem: "line " + strings.TrimPrefix(cause, path+":")}
	}
	return workflow
}

// entries returns a mapping's pairs. Keys that differ in case are different, as the names of variables are.
func (v value) entries() []pair { return v.pairs(func(key string) string { return key }) }

func (v value) fields() map[string]value {
	fields := map[string]value{}
	for _, entry := range v.entries() {
		fields[foldKey(entry.key.exact())] = entry.val
	}
	return fields
}

// scalar is empty for a list or keys.
func (v value) scalar() string {
	if v.isList() || v.isMapping() {
		return ""
	}
	return strings.TrimSpace(v.exact())
}

func (v value) scalars() []string { return list.Map(v.items(), value.text) }

// scalarAt is empty also if the value has no keys.
func (v value) scalarAt(key string) string {
	if !v.isMapping() {
		return ""
	}
	return v.fields()[key].scalar()
}

func readTriggers(on value) (triggers []model.Trigger) {
	if !on.isMapping() {
		for _, event := range on.scalars() {
			triggers = append(triggers, model.Trigger{Event: strings.ToLower(event)})
		}
		return triggers
	}
	for _, entry := range on.entries() {
		trigger := model.Trigger{Event: strings.ToLower(entry.key.exact())}
		if entry.val.isMapping() {
			filters := entry.val.fields()
			trigger.Branches, trigger.IgnoredBranches = filters["branches"].scalars(),
				filters["branches-ignore"].scalars()
			trigger.Tags = filters["tags"].node != nil || filters["tags-ignore"].node != nil
			trigger.Workflows = filters["workflows"].scalars()
		}
		triggers = append(triggers, trigger)
	}
	return triggers
}

func readJob(v value) model.WorkflowJob {
	fields := v.fields()
	return model.WorkflowJob{
		If: fields["if"].exact(), Permissions: readPermissions(fields["permissions"]), Secrets: secretsIn(v, 0),
		Calls: fields["uses"].scalar(), InheritsSecrets: strings.EqualFold(fields["secrets"].scalar(), "inherit"),
		Environment: cmp.Or(fields["environment"].scalar(), fields["environment"].scalarAt("name")),
		Needs:       list.Map(fields["needs"].scalars(), strings.ToLower),
		Steps:       list.Map(fields["steps"].items(), readStep),
	}
}

func readStep(v value) model.Step {
	fields := v.fields()
	return model.Step{Uses: fields["uses"].scalar(), Run: fields["run"].scalar(), Ref: fields["with"].scalarAt("ref")}
}

// readPermissions takes whatever is not plainly reading for writing.
func readPermissions(v value) *model.Permissions {
	if v.node == nil {
		return nil
	}
	permissions := &model.Permissions{}
	if !v.isMapping() {
		if !strings.EqualFold(v.scalar(), "read-all") {
			permissions.Writes = []string{"write-all"}
		}
		return permissions
	}
	for _, entry := range v.entries() {
		if level := strings.ToLower(entry.val.scalar()); level != "read" && level != "none" {
			permissions.Writes = append(permissions.Writes, entry.key.exact())
		}
	}
	return permissions
}

var (
	expression = regexp.MustCompile(`\$\{\{(?:'[^']*'|[^'}]|\}[^}])*`)
	// A text in quotes is matched only to be passed over.
	secretUse = regexp.MustCompile(
		`(?i)'[^']*'|(?:^|[^\w.'-])(secrets)(?:\s*\.\s*([\w-]+)|\s*\[\s*'([\w-]+)'\s*\]|[^\w-]|$)`)
)

// secretsIn lists the secrets that the expressions below a value use, but for the job's own token.
func secretsIn(v value, depth int) (names []string) {
	switch {
	case v.node == nil:
	case depth > maxNesting:
		v.fail("aliases lead in a circle, or more than %d levels deep; write the value out", maxNesting)
	case v.isMapping():
		for _, entry := range v.entries() {
			names = append(names, secretsIn(entry.val, depth+1)...)
		}
	case v.isList():
		for _, item := range v.items() {
			names = append(names, secretsIn(item, depth+1)...)
		}
	default:
		for _, code := range expression.FindAllString(v.exact(), -1) {
			for _, use := range secretUse.FindAllStringSubmatch(code, -1) {
				if name := strings.ToUpper(cmp.Or(use[2], use[3], model.EverySecret)); use[1] != "" &&
					name != "GITHUB_TOKEN" {
					names = append(names, name)
				}
			}
		}
	}
	return names
}
