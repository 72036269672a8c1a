package config

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const maxRoutines = 50

func readRoutines(v value) (routines []model.Routine) {
	if v.isList() {
		v.fail("routines must hold a key for each routine; write entries such as " +
			"deps: {schedule: weekly, title: Update the dependencies}")
		return nil
	}
	for _, entry := range v.pairs(strings.ToLower) {
		routine := model.Routine{Name: parsed(value{v.doc, entry.key.node, "routines"}, parseRoutineName)}
		switch right, format := entry.val.read(keysOf(&routine)), path.Ext(routine.Template); {
		case len(routines) == maxRoutines:
			entry.key.fail("there are more than %d routines; remove some", maxRoutines)
			return routines
		case !right:
		case routine.Schedule.Times == nil:
			entry.key.fail("the routine %s has no schedule; add one such as schedule: Mon 06:00", routine.Name)
		case routine.Title == "" && routine.Body == "" && routine.Template == "":
			entry.key.fail("the routine %s does not say what to do; give it a title, a body or a template",
				routine.Name)
		case format == ".yml" || format == ".yaml":
			entry.key.fail("the template of %s is an issue form, which only a person can fill in; name a Markdown file",
				routine.Name)
		}
		routines = append(routines, routine)
	}
	return routines
}

func parseRoutineName(text string) (model.Name, error) {
	name, err := model.ParseName(text)
	if err != nil {
		return "", fmt.Errorf("%q is no name for a routine; use a word such as update-deps, and a title for the rest",
			text)
	}
	return name, nil
}

var frontMatter = regexp.MustCompile(`(?s)\A(---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n|\z)`)

// ParseIssueTemplate reads a Markdown file, with the front matter of GitHub's issue templates if it has one.
func ParseIssueTemplate(file string, data []byte) (template model.IssueTemplate) {
	text := strings.Join(new(document).lines(data), "\n")
	head := frontMatter.FindStringSubmatch(text)
	if head == nil {
		head = []string{"", ""}
	}
	root, err := parse(file, []byte(head[1]))
	if err == nil {
		for _, entry := range root.pairs(foldKey) {
			switch foldKey(entry.key.text()) {
			case "title":
				template.Title = entry.val.text()
			case "labels":
				for _, item := range entry.val.items() {
					labels := list.Map(strings.Split(item.text(), ","), strings.TrimSpace)
					template.Labels = append(template.Labels, labels...)
				}
			}
		}
		err = root.doc.err()
	}
	template.Labels = slices.DeleteFunc(template.Labels, func(label string) bool { return label == "" })
	if template.Body = strings.TrimSpace(text[len(head[0]):]); err != nil {
		template.Problem = err.Error()
	} else if template.Body == "" && template.Title == "" {
		template.Problem = file + " holds no text"
	}
	return template
}
