package wake

// Reading is an issue or pull request as an agent may see it.
type Reading struct {
	Item Ref
}
