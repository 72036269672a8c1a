package model

import (
	"encoding/json"
	"testing"
)

func TestAWriteThatCouldNotBeReadBackIsNotStored(t *testing.T) {
	if data, err := json.Marshal(Write{Message: &Notice{}}); err == nil {
		t.Errorf("stored %s", data)
	}
}
