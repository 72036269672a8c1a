package landing

import (
	"example.com/gh-wake/wake/evidence"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/stack"
	"example.com/gh-wake/wake/world"
)

// ByName returns the command that lands a pull request which neither verify nor a check can prove. It is empty for any
// other, and where something else is in the way.
func ByName(w *world.World, pull model.Pull) string {
	if len(w.Config.Verify) > 0 || evidence.WhyNotGreen(w, pull) != "" {
		return ""
	}
	a, pulls := evidence.OfChange(w, pull), stack.Below(w, pull.Ref)
	if a.State != model.PullUnproven || a.Pending || a.AwaitsRework() || WhyNamingFails(w, pulls) != "" {
		return ""
	}
	return model.LandCommand(pulls)
}
