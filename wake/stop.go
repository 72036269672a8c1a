package wake

// Stop holds an agent until it is resumed, or with none named the whole team,
// and also ends the running turns. Their claims and workspaces stay, but for Copilot's.
type Stop struct {
	Agent  Name
	Reason string
	As     Name // the agent that speaks; empty for a person
}

func (c Stop) apply(d *decision) error {
	agent, author, err := d.holdParties(c.Agent, c.As)
	if err != nil {
		return err
	}
	if err := (SetHold{Agent: c.Agent, Reason: c.Reason, As: c.As}).apply(d); err != nil {
		return err
	}
	why := "stopped by " + string(author)
	for _, name := range d.storedAgents() {
		_, running := d.runningTurn(name)
		switch pulse := d.state.Agents[name].Pulse; {
		case c.Agent != "" && name != agent.Name && d.member(name).leader != agent.Name:
		case pulse.withCopilot():
			d.takeFromCopilot(*pulse, Finish{Outcome: TurnFailed, Detail: why, Stopped: true})
			d.warn("Copilot is unassigned from %s, which may not end a session that has begun; stop that in its pull request", pulse.Claimed.Item)
		case pulse.live():
			d.stopTurn(pulse.Claimed.lock(), why)
			d.note("The turn of %s on %s ends when its bridge next looks", name, pulse.Claimed.Item)
		case pulse != nil:
			d.cancelPulse(name, why, false) // a forced one would pass the hold
		case running:
			d.warn("%s is in a turn that no bridge runs; end it where it runs", name)
		}
	}
	return nil
}

// Brake is what is left of a [Tick] while the config is wrong. It applies the
// new comments that only halt agents, and leaves the others for later.
type Brake struct{}

func (Brake) apply(d *decision) error {
	d.sweep()
	return nil
}

func (r Remark) onlyHalts() bool {
	var commands []Command
	for _, line := range r.Commands {
		command, _ := parseSlash(line, r.Item, "", "") // a bad line is nil, which is no halt
		commands = append(commands, command)
	}
	return onlyHalts(commands)
}

// onlyHalts reports whether some commands are safe whatever the config says. A typo must not take the brake away.
func onlyHalts(commands []Command) bool {
	for _, command := range commands {
		switch command := command.(type) {
		case Stop, SetHold, Brake:
		case Sent: // of the answer to a halt
			if _, delivers := command.Write.Message.(PullRequest); delivers {
				return false
			}
		default:
			return false
		}
	}
	return len(commands) > 0
}

// stopTurn asks the bridge to end the turn that works under a lock.
func (d *decision) stopTurn(lock Lock, why string) {
	for name, state := range d.state.Agents {
		if state.Pulse.live() && state.Pulse.Claimed.lock() == lock && state.Pulse.Stop == "" {
			pulse := *state.Pulse
			pulse.Stop, state.Pulse = why, &pulse
			d.putAgent(name, state)
		}
	}
}
