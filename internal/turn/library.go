package turn

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/brief"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/engine"
	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

const (
	protocolFolder = ".github/wake/protocols"
	maxSkillFiles  = 500
)

var (
	ruleFiles    = []string{"AGENTS.md", "SOUL.md", "CLAUDE.md"}
	skillFolders = []string{".github/wake/skills", ".github/skills", ".agents/skills", ".claude/skills"}
)

// defaultBranch reads a brief's files. Only merged ones count, so no pull request or workspace can add to a brief.
type defaultBranch struct {
	repo model.Repo
	git  git.Repo
	ref  string
}

// list returns the files that are in some folders or have some paths, without the huge ones.
func (b defaultBranch) list(ctx context.Context, recursive bool, paths ...string) (found []string, err error) {
	args := []string{"--literal-pathspecs", "ls-tree", "-z", "--long"}
	if recursive {
		args = append(args, "-r")
	}
	listing, err := b.git.Run(ctx, nil, slices.Concat(args, []string{b.ref, "--"}, paths)...)
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" && !strings.Contains(name, "\n") {
			if size, _ := strconv.Atoi(fields[3]); size <= brief.MaxFileBytes {
				found = append(found, name)
			}
		}
	}
	return found, err
}

// read follows links inside the repository, and leaves out what leads nowhere.
func (b defaultBranch) read(ctx context.Context, paths []string) (files []brief.File, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := b.git.Run(ctx, []byte(b.ref+":"+strings.Join(paths, "\n"+b.ref+":")+"\n"), "cat-file",
		"--batch=%(objecttype) %(objectsize)", "--follow-symlinks")
	answers := bytes.NewBuffer(out)
	for _, name := range paths {
		header, _ := answers.ReadString('\n')
		kind, length, _ := strings.Cut(strings.TrimSpace(header), " ")
		if size, notFound := strconv.Atoi(length); notFound == nil {
			if text := string(answers.Next(size)); kind == "blob" {
				files = append(files, brief.File{Path: name, Text: text})
			}
			answers.Next(len("\n"))
		}
	}
	return files, err
}

// rules returns the usual files at the top, whatever their case, that a harness has not loaded.
func (b defaultBranch) rules(ctx context.Context, loads func(present []string) []string) ([]brief.File, error) {
	top, err := b.list(ctx, false)
	if err != nil {
		return nil, err
	}
	var wanted []string
	for _, usual := range ruleFiles {
		if name, found := list.Find(top, func(name string) bool { return strings.EqualFold(name, usual) }); found {
			wanted = append(wanted, name)
		}
	}
	files, err := b.read(ctx, wanted)
	return brief.Unloaded(files, loads(wanted)), err
}

func (b defaultBranch) skills(ctx context.Context, folders []string) ([]brief.File, error) {
	if len(folders) == 0 {
		return nil, nil
	}
	all, err := b.list(ctx, true, folders...)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(name string) bool { return !strings.EqualFold(path.Base(name), "SKILL.md") })
	return b.read(ctx, list.Head(all, maxSkillFiles))
}

// configured adds what .github/wake.yml names, all of which must be there, and the replaced protocols.
func (b defaultBranch) configured(ctx context.Context, settings model.BriefConfig, library *brief.Library) error {
	all, err := b.list(ctx, true, slices.Concat(settings.Files, settings.Skills, []string{protocolFolder})...)
	if err != nil {
		return err
	}
	files, err := b.read(ctx, list.Without(all, func(name string) bool {
		return !slices.Contains(settings.Files, name) && path.Dir(name) != protocolFolder
	}))
	if err != nil {
		return err
	}
	for _, name := range settings.Files {
		file, found := list.Find(files, func(file brief.File) bool { return file.Path == name })
		if !found {
			return b.missing(name, "files", "is no file of at most 1 MiB")
		} else if !slices.ContainsFunc(ruleFiles, func(usual string) bool { return strings.EqualFold(usual, name) }) {
			library.Files = append(library.Files, file)
		}
	}
	for _, folder := range settings.Skills {
		if !slices.ContainsFunc(all, func(name string) bool { return strings.HasPrefix(name, folder+"/") }) {
			return b.missing(folder, "skills", "is no folder")
		}
	}
	library.Protocols = map[brief.Protocol]string{}
	for _, file := range files {
		name := strings.ToLower(path.Base(file.Path))
		if path.Dir(file.Path) == protocolFolder && path.Ext(name) == ".md" {
			library.Protocols[brief.Protocol(strings.TrimSuffix(name, ".md"))] = file.Text
		}
	}
	return nil
}

func (b defaultBranch) missing(name, key, how string) error {
	return fault.Misused.Errorf("%s %s on the default branch of %s; add it, or take it out of brief.%s in %s", name,
		how, b.repo, key, config.RepoPath)
}

// defaultBranchOf fetches a repository first, unless that has just been done.
func (r *Runner) defaultBranchOf(
	ctx context.Context, repo model.Repo, reader *engine.Reader, fetched bool,
) (found defaultBranch, err error) {
	store := r.Store(repo, reader)
	found = defaultBranch{repo: repo, git: store.Mirror()}
	var branch string
	if repo.Is(reader.Home.Repo) {
		branch = reader.Home.DefaultBranch
	}
	if !fetched {
		err = store.Fetch(ctx)
	}
	if err == nil {
		found.ref, err = store.Ref(ctx, branch)
	}
	if err != nil {
		return found, fmt.Errorf("reading the files of %s: %w", repo, err)
	}
	return found, nil
}
