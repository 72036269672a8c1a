package acp

import "testing"

func TestARefusedCallIsNamed(t *testing.T) {
	const announced = `{"update":{"kind":"execute","title":"make"}}`
	for _, test := range []struct{ announcement, request, want string }{
		{announced, `{"toolCall":{"title":null}}`, "make"},
		{announced, `{"toolCall":{"rawInput":{"command":"make all"}}}`, "make all"},
		{announced, `{"toolCall":{"rawInput":["no object"],"title":"go test"}}`, "go test"},
		{announced, `{"toolCall":{"kind":"edit"}}`, "edit"},
		{"", `{"toolCall":{"kind":"execute"}}`, "execute"},
		{"", `{"toolCall":{"title":"a secret"}}`, "tool"},
	} {
		if got := nameOfCall([]byte(test.announcement), []byte(test.request)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
