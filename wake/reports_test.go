package wake_test

import (
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/deal"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/material"
	"example.com/gh-wake/wake/model"
)

var (
	tickIn     = wake.ReportOf[*deal.TickReport]
	queueIn    = wake.ReportOf[*explain.QueueReport]
	whoIn      = wake.ReportOf[*explain.WhoReport]
	statusIn   = wake.ReportOf[*explain.StatusReport]
	overviewIn = wake.ReportOf[*explain.OverviewReport]
	whyIn      = wake.ReportOf[*explain.WhyReport]
	claimedIn  = wake.ReportOf[*wake.ClaimReport]
	handoffsIn = wake.ReportOf[[]model.Handoff]
	materialIn = wake.ReportOf[*material.Material]
	readingIn  = wake.ReportOf[*material.Reading]
	chainsIn   = wake.ReportOf[wake.ChainsReport]
)
