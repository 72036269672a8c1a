package config

import (
	"testing"

	"example.com/gh-wake/wake/model"
)

// The compiler cannot check a tag. A form that is unknown, or does not fit its field, panics here.
func TestEveryKeyHasAReaderThatFitsItsField(t *testing.T) {
	for _, section := range []any{
		&Repo{}, &Machine{}, &Subscription{}, &model.Agent{}, &model.HostedRoute{}, &model.BacklogConfig{},
		&model.BriefConfig{}, &model.ChainConfig{}, &model.Windows{}, &model.Limits{},
	} {
		for key, read := range keysOf(section) {
			v, err := parse("any.yml", []byte("[[[too deep for any key]]]"))
			wantSame(t, err, nil)
			if read(v); v.doc.err() == nil {
				t.Errorf("%s of %T takes anything", key, section)
			}
		}
	}
}
