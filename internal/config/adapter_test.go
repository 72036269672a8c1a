package config_test

import (
	"slices"
	"testing"

	"example.com/gh-wake/internal/config"
	_ "example.com/gh-wake/internal/harness/catalog" // it registers the adapters, for this package's other tests too
)

func TestTheCatalogNamesEachAdapterOnce(t *testing.T) {
	adapters := config.Adapters()
	if !slices.Contains(adapters, "antigravity") { // which this package has no constant for
		t.Errorf("the adapters are %v", adapters)
	}
	if once := slices.Compact(slices.Sorted(slices.Values(adapters))); len(once) != len(adapters) {
		t.Errorf("one of %v is named twice", adapters)
	}
}
