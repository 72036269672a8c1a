package filename

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"wake/issue-2": "wake_issue-2", "wake_issue-2": "wake+5fissue-2", "Ada": "+41da", "../x": "+2e+2e_x", "é": "+c3+a9",
	} {
		if got := Escape(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
