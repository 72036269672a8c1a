package verbs

import (
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/model"
)

// Hand gives a pull request to an agent.
type Hand struct {
	Pull  Subject    `arg:"PULL"`
	Agent model.Name `arg:"AGENT"`
}

// Run implements [Verb].
func (v Hand) Run(c *Call) error {
	pull, err := c.HomeItem(v.Pull)
	if err != nil {
		return err
	}
	return c.steer(wake.Hand{Pull: pull, Agent: v.Agent, As: c.As})
}
