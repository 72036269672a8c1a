package bridge

import (
	"fmt"
	"strings"
	"time"
)

// The chart's measures, in pixels.
const (
	chartWidth  = 820
	chartLeft   = 44
	plotWidth   = 744
	panelsTop   = 84
	panelHeight = 140
	agentHeight = 10

	workingColour = "#8fb4d9"
	waitingColour = "#d1480f"
)

type svg struct{ strings.Builder }

func (c *svg) printf(format string, args ...any) { _, _ = fmt.Fprintf(&c.Builder, format, args...) }

func (c *svg) text(x, y float64, style, words string) {
	c.printf("<text x=\"%.0f\" y=\"%.0f\" %s>%s</text>\n", x, y, style, words)
}

func (c *svg) box(x, y, width, height float64, colour string) {
	c.printf("<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" fill=\"%s\"/>\n", x, y, width, height, colour)
}

// area fills the space under a number of agents that changes with each step.
func (c *svg) area(floor float64, course []interval, colour string, height func(interval) time.Duration) {
	c.printf(`<path fill="%s" d="M%d %.0f`, colour, chartLeft, floor)
	for i, step := range course {
		c.printf("V%.1fH%.1f", floor-agentHeight*height(step).Seconds()/chartStep.Seconds(),
			chartLeft+plotWidth*float64(i+1)/float64(len(course)))
	}
	c.printf("V%.0fZ\"/>\n", floor)
}

// drawShift shows the first night of each waker, one above the other.
func drawShift(wakers []waker) string {
	const bold, right, centred = `font-weight="bold"`, `text-anchor="end"`, `text-anchor="middle"`
	var c svg
	height := panelsTop + panelHeight*len(wakers)
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`+
		` font-family="sans-serif" font-size="13" fill="#1f2328">`+"\n", chartWidth, height)
	c.box(0, 0, chartWidth, float64(height), "#ffffff")
	c.text(chartLeft, 26, bold+` font-size="16"`, "Ten agents through one simulated night, woken in three ways")
	c.box(chartLeft, 39, 12, 12, workingColour)
	c.text(chartLeft+18, 50, "", "agents in a turn")
	c.box(chartLeft+150, 39, 12, 12, waitingColour)
	c.text(chartLeft+168, 50, "", "agents that are ready and idle while they have work")
	var floor float64
	for i, w := range wakers {
		night, top := w.nights[0], float64(panelsTop+i*panelHeight)
		floor = top + 8 + shiftAgents*agentHeight
		c.text(chartLeft, top, bold, w.name)
		c.text(
			chartLeft+plotWidth, top, right,
			fmt.Sprintf("idle with work for %.1f%% of the ready time; %d changes proven", night.idleShare(),
				night.proven),
		)
		for agents := 0; agents <= shiftAgents; agents += shiftAgents / 2 {
			y := floor - float64(agents*agentHeight)
			c.box(chartLeft, y, plotWidth, 1, "#d1d9e0")
			c.text(chartLeft-8, y+4, right, fmt.Sprint(agents))
		}
		c.area(floor, night.course, waitingColour, func(step interval) time.Duration {
			return step.working + step.waiting
		})
		c.area(floor, night.course, workingColour, func(step interval) time.Duration { return step.working })
	}
	length := time.Duration(len(wakers[0].nights[0].course)) * chartStep
	for at := time.Duration(0); at <= length; at += 2 * hour {
		c.text(chartLeft+plotWidth*at.Hours()/length.Hours(), floor+20, centred, fmt.Sprintf("%.0fh", at.Hours()))
	}
	return c.String() + "</svg>\n"
}
