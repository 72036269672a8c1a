package wake_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
)

func TestParseSpeech(t *testing.T) {
	tag := markdown.Tag("bo", "")
	for body, want := range map[string]model.Speech{
		"@Ada, @bo. And **@ada** again":                                {Mentions: []string{"ada", "bo"}},
		"ada@example.com, @acme/team, `@ada`":                          {},
		"> @ada\n\n```\n@ada\n/wake who\n```":                          {},
		"Hello\r\n/wake status":                                        {Commands: []string{"status"}},
		"  /Wake  hold ada 2h *big* freeze \n/wake":                    {Commands: []string{"hold ada 2h *big* freeze", ""}},
		"/wake sunset ada One\r\ntwo\n\n- three\n\n/wake who\nbye":     {Commands: []string{"sunset ada One\ntwo\n\n- three", "who"}},
		"`code\n/wake who\n`":                                          {},
		"    /wake who\n\n- /wake who\n\n# /wake who\n\n**/wake who**": {},
		"<!--\n/wake who\n-->\n\n> quoted\n/wake who":                  {},
		model.ReplyMark + "\n\n@ada\n/wake who":                        {Ours: true},
		"/wakeful, or say /wake status":                                {},
		"/wake status\n\n" + tag:                                       {Tagged: "bo"},
		"Good. " + markdown.Tag("bo", model.Approve):                   {Tagged: "bo", Verdict: model.Approve},
		"> " + tag + "\n\n`" + tag + "`":                               {},
		grant + "\n" + tag:                                             {Tagged: "bo", Envelope: &model.Envelope{Ready: true}},
		tag + "\n" + grant:                                             {Tagged: "bo", Envelope: &model.Envelope{Ready: true}},
		"@ada\n\n" + strings.Repeat(">", 60_000) + "x":                 {},
	} {
		if got := markdown.ParseSpeech(body); !reflect.DeepEqual(got, want) {
			t.Errorf("%.60q means %+v, want %+v", body, got, want)
		}
	}
}

func TestParseEnvelope(t *testing.T) {
	const head = `{"type":"wake-readiness",`
	for text, want := range map[string]*model.Envelope{
		head + `"ready":false,"expiresAt":"2030-01-07T09:00:00Z"}`: {ExpiresAt: time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC)},
		head + `"ready":false,"expiresAt":"soon","reason":"r"}`:    {Reason: "r"},
		head + `"ready":false` + usageLimit + aboutAda + `}`:       {UsageLimit: true, Agent: "ada"},
		head + `"ready":"false"}`:                                  nil,
		head + `"reason":"r"}`:                                     nil,
		head + `"ready":false,"agent":"../x"}`:                     nil,
		grant + grant:                                              nil,
		"[" + grant + "]":                                          nil,
	} {
		if got := model.ParseEnvelope(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v, want %+v", text, got, want)
		}
	}
}
