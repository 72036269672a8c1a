package release

import (
	"testing"

	"example.com/gh-wake/wake/model"
)

func TestTheReleaseOfALongLivedBoard(t *testing.T) {
	for _, c := range []struct {
		name      string
		cards     []model.Card
		want      string
		ambiguous bool
	}{
		{name: "the lowest version with an open card", cards: []model.Card{{Release: "v1"}, {Release: "v3", Open: true}, {Release: "v2", Open: true}}, want: "v2"},
		{name: "an archived card keeps nothing open", cards: []model.Card{{Release: "v1", Open: true, Archived: true}}},
		{name: "names without versions", cards: []model.Card{{Release: "Red", Open: true}, {Release: "Blue", Open: true}}, ambiguous: true},
	} {
		if got, _, err := (Choice{}).Among(c.cards); got != c.want || (err != nil) != c.ambiguous {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}
