package explain

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/explain/internal/remedy"
	"tfexplain/explain/internal/remedy/verify"
	"tfexplain/explain/internal/rules"
	"tfexplain/explain/internal/whatif"
	"tfexplain/explain/report"
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// Source is a root module that is loaded for Lint.
type Source struct {
	plan   planmodel.MadeUp
	config *config.Config
	search config.Search
}

// VarFile is a file of values for the root module's variables.
type VarFile struct {
	Name    string
	Content []byte
}

// LoadSource reads the root module in a folder, and the modules that it calls. Getenv gives TF_DATA_DIR, and may be nil.
func LoadSource(dir string, getenv func(string) string) (*Source, error) {
	plan := planmodel.NewMadeUp()
	cfg, err := config.LoadSource(dir, plan, getenv)
	return &Source{plan, cfg, config.Search{Dirs: []string{dir}, Getenv: getenv}}, err
}

// CalledDirs returns the absolute folders of the modules that the source calls, which are no root modules.
func (s *Source) CalledDirs() (dirs []string) {
	s.config.Root.Walk(func(module *config.Module) {
		if module.Caller != nil && module.HasSource {
			dirs = append(dirs, s.config.Tree.Absolute(module.Dir))
		}
	})
	return dirs
}

// Lint finds what would be needlessly replaced if something else changed. The given files
// of values override those that Terraform reads unasked. A source can be linted once.
func Lint(ctx context.Context, source *Source, varFiles []VarFile) (*report.Lint, error) {
	lint, _, err := source.lint(ctx, varFiles, remedy.Request{})
	return lint, err
}

// LintFix is Lint with a more thorough search for a patch, which it returns. The patch may have no files.
// With loosenOrder, it also holds the edits that give some order of operations up.
func LintFix(ctx context.Context, source *Source, varFiles []VarFile, loosenOrder bool) (*report.Lint, *Patch, error) {
	return source.lint(ctx, varFiles, remedy.Request{ForPatch: true, LoosensOrder: loosenOrder})
}

func (s *Source) lint(ctx context.Context, varFiles []VarFile, request remedy.Request) (*report.Lint, *Patch, error) {
	assumptions, err := s.setVariables(varFiles)
	if err != nil {
		return nil, nil, err
	}
	outlook, err := whatif.Foresee(s.plan, s.config)
	if err != nil {
		return nil, nil, err
	}
	a, err := prepare(Evidence{Plan: s.plan.Plan, Source: s.search}, s.config, Options{})
	if err != nil {
		return nil, nil, err
	}
	// A report without findings still says where the files lie.
	lint := &report.Lint{Report: report.Report{Level: report.Source}, Assumptions: assumptions}
	(&builder{analysis: a, report: &lint.Report}).addPlaces()
	lint.Warnings = s.omissions(outlook)

	findings, verdicts := make([][]*rules.Finding, len(outlook.Hazards)), a.judgeBy(a.ahead)
	for n, hazard := range outlook.Hazards {
		findings[n] = rules.Assess(hazard.Traced(a.selector), verdicts, a.ahead, a.accepted.HoldsData)
	}
	request.Command = "tfexplain lint --fix"
	offerer := a.newOfferer(request)
	offerer.IsMadeUp = true
	remedies, err := remedy.Find(ctx, slices.Concat(findings...), offerer, request, &verify.Model{Ahead: a.ahead, Source: offerer.Source, Text: offerer.Text})
	if err != nil {
		return nil, nil, err
	}
	for n, found := range outlook.Hazards {
		hazard := found.Report()
		for at, finding := range findings[n] {
			// The first instance speaks for the block, unless the patch leaves another.
			if status := remedies.Status[finding]; at == 0 || hazard.Patch.Available && !status.Available {
				hazard.Advice, hazard.Patch, hazard.Notes, hazard.Harm = remedies.Advice[finding], status, finding.Notes, finding.Harm
			}
		}
		if !hazard.Patch.Available && hazard.Patch.Declined == nil {
			hazard.Patch.Declined = &report.Statement{Kind: report.NoSafeEditKnown}
		}
		lint.Hazards, lint.Findings = append(lint.Hazards, hazard), append(lint.Findings, hazard.Finding)
	}
	a.accepted.Mark(&lint.Report)
	return lint, remedies.Patch, nil
}

// setVariables gives the root module's variables their values as Terraform would, and says where they came from.
func (s *Source) setVariables(given []VarFile) (assumptions []report.Statement, err error) {
	files, err := s.automaticVarFiles()
	if err != nil {
		return nil, err
	}
	for _, file := range append(files, given...) {
		values, err := config.ParseVarFile(file.Name, file.Content)
		if err != nil {
			return nil, err
		}
		maps.Copy(s.plan.Variables, values)
		assumptions = append(assumptions, report.Statement{Kind: report.TookVarFile, Subject: file.Name})
	}
	var defaulted, unset []string
	for _, name := range slices.Sorted(maps.Keys(s.config.Root.Variables)) {
		switch fallback := s.config.Root.Variables[name].Default; {
		case s.plan.Variables[name] != cty.NilVal:
		case fallback != cty.NilVal:
			s.plan.Variables[name], defaulted = fallback, append(defaulted, "var."+name)
		default:
			unset = append(unset, "var."+name)
		}
	}
	if len(defaulted) > 0 {
		assumptions = append(assumptions, report.Statement{Kind: report.TookDefaults, Names: defaulted})
	}
	if len(unset) > 0 {
		assumptions = append(assumptions, report.Statement{Kind: report.VariablesHaveNone, Names: unset})
	}
	return assumptions, nil
}

func (s *Source) automaticVarFiles() (files []VarFile, err error) {
	names, err := s.config.Tree.List(".")
	if err != nil {
		return nil, err
	}
	for _, name := range config.AutomaticVarFiles(names) {
		content, err := s.config.Tree.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files = append(files, VarFile{name, content})
	}
	return files, nil
}

// omissions name what lint could not look into.
func (s *Source) omissions(outlook *whatif.Outlook) (warnings []report.Statement) {
	var missing []string
	s.config.Root.Walk(func(module *config.Module) {
		if !module.HasSource {
			missing = append(missing, module.Path)
		}
	})
	if len(missing) > 0 {
		warnings = append(warnings, report.Statement{Kind: report.ModuleNotInstalled, Names: missing})
	}
	if len(outlook.Unmeasured) > 0 {
		warnings = append(warnings, report.Statement{Kind: report.TypesNotMeasured, Names: slices.Sorted(maps.Keys(outlook.Unmeasured))})
	}
	return warnings
}
