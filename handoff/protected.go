package handoff

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const (
	maxPatchBytes = 40_000
	maxPathsBytes = 10_000
	// No fence is longer. A line with more backticks in a row has them spelled out.
	maxFence = 20
)

var (
	backticks   = regexp.MustCompile("`+")
	patchHandle = regexp.MustCompile(`(^|[^\w@])@(\w)`)
)

// Protected returns the comment that shows a protected change to the writers.
func (p Page) Protected(w model.Write, note model.ProtectedNote) string {
	paths := list.Map(note.Paths, func(path string) string { return Literal(spelledOut(path)) })
	listed, listCut := firstLines(bullets(paths), maxPathsBytes)
	patch, patchCut := firstLines(inert(note.Patch), maxPatchBytes)
	var rest string
	if note.Cut || patchCut || listCut {
		rest = "**This is only the start. Read the rest before you allow it.** "
	}
	if note.PatchRef != "" {
		rest += fmt.Sprintf("All of the work is a patch at %s, which runs nowhere. To get it, run %s.",
			code(note.PatchRef), code("git fetch origin "+note.PatchRef))
	}
	return ownComment(
		fmt.Sprintf("**%s has changed protected files, so nothing is pushed until a writer allows it:**",
			Literal(w.Agent)),
		listed, fenced("diff", patch), rest,
		fmt.Sprintf("To allow exactly these contents, comment `/wake allow` here, or run %s. "+
			"Any other comment sends the work back to the agent.",
			code("gh wake allow "+w.Item.String())),
	)
}

// inert hides nothing of a patch from its reader, and keeps it from bots that do not know a code block from prose.
func inert(patch string) string {
	patch = backticks.ReplaceAllStringFunc(spelledOut(patch), func(run string) string {
		if len(run) < maxFence {
			return run
		}
		return fmt.Sprintf("⟨%d backticks⟩", len(run))
	})
	return patchHandle.ReplaceAllString(patch, "$1@\u2060$2")
}

// spelledOut names the characters that would not show.
func spelledOut(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) &&
			!unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, "⟨%U⟩", r)
		}
	}
	return shown.String()
}

// fenced makes a code block that its text cannot end.
func fenced(language, text string) string {
	if text == "" {
		return ""
	}
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + language + "\n" + text + "\n" + fence
}

// firstLines returns the whole lines of a text that fit into so many bytes.
func firstLines(text string, limit int) (lines string, cut bool) {
	if len(text) <= limit {
		return strings.TrimRight(text, "\n"), false
	}
	return text[:max(0, strings.LastIndexByte(text[:limit], '\n'))], true
}
