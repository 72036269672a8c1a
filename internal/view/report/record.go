package report

import (
	"fmt"

	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
	"example.com/gh-wake/wake/prose"
)

// table is a heading with rows of plain text, which both formats show alike.
type table struct {
	Heading string
	Columns []string
	Rows    [][]string
}

// records has a row for each agent of whose work something is known.
func (r Report) records() table {
	records := table{
		Heading: "Records since " + r.Night.RecordsFrom.In(r.Zone).Format("2 Jan"),
		Columns: []string{
			"Agent", "Proven at the first try", "Landed", "Sent back", "Reverted", "Escalated", "Cost for each landed",
		},
	}
	for _, agent := range r.Night.Agents {
		record, firstTry, each := agent.Record, "–", "–"
		if record.Empty() {
			continue
		}
		if record.Proved > 0 {
			firstTry = fmt.Sprintf("%d of %d", record.FirstTry, record.Proved)
		}
		if cost, known := record.CostPerLanded(); known {
			each = cost.String()
		}
		records.Rows = append(records.Rows, []string{
			prose.OneLine(string(agent.Name)), firstTry, fmt.Sprint(record.Landed), fmt.Sprint(record.SentBack),
			fmt.Sprint(record.Reverted), fmt.Sprint(record.Escalated), each,
		})
	}
	return records
}

type recordJSON struct {
	CostPerLanded *model.Dollars `json:"costPerLandedUsd"`
	Escalated     int            `json:"escalated"`
	Landed        int            `json:"landed"`
	Proved        int            `json:"proofs"`
	FirstTry      int            `json:"provenAtFirstTry"`
	Reverted      int            `json:"reverted"`
	SentBack      int            `json:"sentBack"`
}

func newRecordJSON(r night.Record) recordJSON {
	cost, _ := r.CostPerLanded()
	return recordJSON{view.OrNull(cost), r.Escalated, r.Landed, r.Proved, r.FirstTry, r.Reverted, r.SentBack}
}
