package engine

import (
	"context"
	"errors"
	"path/filepath"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/filelock"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// definitions reads the chains of the default branch. One that is faulty carries its error.
func (e *Engine) definitions(ctx context.Context) (all []model.Definition, err error) {
	files, err := e.source.Folder(ctx, config.ChainFolder)
	for _, file := range files {
		name, is := config.ChainName(file)
		if !is {
			continue
		}
		definition, path := model.Definition{Name: name}, config.ChainFolder+"/"+file
		data, err := e.source.File(ctx, path)
		if definition.Err = err; err == nil {
			definition.Chain, definition.Err = config.ParseChain(path, data, e.snapshot.Home.Repo)
		} else if fault.Of(err) != fault.Misused {
			return nil, err
		}
		all = append(all, definition)
	}
	return all, err
}

// machine is empty for a preview, which leaves no file behind and makes nothing.
func (e *Engine) machine(commits bool) string {
	if commits && e.machineID == "" && e.Dirs.State != "" {
		e.machineID, _ = e.Dirs.MachineID() // without one, another machine makes the issues
	}
	return e.machineID
}

// build holds a lock, as the lease on the state branch does not tell this machine's processes apart.
func (e *Engine) build(ctx context.Context, order model.BuildOrder) wake.Built {
	receipt := wake.Built{Chain: order.Chain, Run: order.Run}
	receipt.Err = filelock.With(ctx, filepath.Join(e.Dirs.State, "build"), func() (err error) {
		defer e.Forget()
		receipt.Issues, err = e.source.Build(ctx, e.snapshot.Home, order, func() {
			if order.Done++; e.Progress != nil {
				e.Progress(order.Done, order.All)
			}
		})
		return err
	})
	return receipt
}

func (e *Engine) showChain(ctx context.Context, w model.Write, page model.ChainPage) error {
	if page.Chain.Run == "" {
		return nil // a new run has taken its place
	}
	root := w.Item
	err := e.source.EditBody(ctx, root, func(body string) (string, error) {
		return e.Page().WithChain(body, page.Chain)
	})
	if page.Summary {
		err = errors.Join(err, e.source.Pin(ctx, w, model.SummaryMark, page.Authors, e.Page().ChainSummary(page.Chain)))
	}
	for _, item := range page.Close {
		err = errors.Join(err, e.source.Close(ctx, item))
	}
	return err
}
