package statebranch

import (
	"example.com/gh-wake/wake/model"
)

// migrateTeam moves into the outbox the failed notices that format 1 kept in the team's file.
// The next commit stores them there.
//
// A chain's showAt needs nothing: a page that had failed is still marked as not shown.
func (v *Version) migrateTeam(data []byte) {
	var old struct {
		Unposted []model.Notice `json:"unposted"`
	}
	if v.format > 1 || !unmarshal(data, &old) {
		return
	}
	for _, notice := range old.Unposted {
		v.State.Outbox = append(v.State.Outbox, model.UnpostedNotice(notice))
	}
}
