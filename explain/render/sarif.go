package render

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"tfexplain/explain/codes"
	"tfexplain/explain/report"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Properties   struct {
		Verdict report.Verdict `json:"verdict,omitempty"`
		Action  report.Action  `json:"action"`
	} `json:"properties"`
}

type sarifLocation struct {
	Physical sarifPhysical  `json:"physicalLocation"`
	Logical  []sarifLogical `json:"logicalLocations"`
}

type sarifPhysical struct {
	Artifact struct {
		URI string `json:"uri"`
	} `json:"artifactLocation"`
	Region struct {
		StartLine int `json:"startLine"`
	} `json:"region"`
}

type sarifLogical struct {
	Name string `json:"fullyQualifiedName"`
	Kind string `json:"kind"`
}

// In a SARIF message, square brackets make a link and braces a placeholder.
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText { return sarifText{sarifEscaper.Replace(Plain(text))} }

// SARIF writes one result for each mark.
func (m Marks) SARIF(out io.Writer, version string) error {
	isError := func(notice sarifNotification) bool { return notice.Level == "error" }
	run := sarifRun{Invocations: []sarifInvocation{{!slices.ContainsFunc(m.notices, isError), m.notices}}, Results: each(m.marks, sarifResultOf)}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "tfexplain", version
	for _, page := range codes.All() {
		opening, _, _ := strings.Cut(page.Body, "\n\n")
		full := page.Title + ". " + strings.Join(strings.Fields(opening), " ")
		driver.Rules = append(driver.Rules, sarifRule{page.Code, sarifText{page.Title}, sarifText{full}, sarifText{page.Body}})
	}
	return writeJSON(out, &sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func sarifResultOf(one mark) sarifResult {
	ruleIndex := slices.IndexFunc(codes.All(), func(page codes.Page) bool { return page.Code == one.code })
	location := sarifLocation{Logical: []sarifLogical{{one.address, "resource"}}}
	location.Physical.Artifact.URI = (&url.URL{Path: one.location.File}).String()
	location.Physical.Region.StartLine = one.location.Line
	result := sarifResult{
		RuleID: one.code, RuleIndex: max(ruleIndex, 0), Level: "warning", Message: sarifMessage(one.message), Locations: []sarifLocation{location},
		// GitHub's upload-sarif adds the primaryLocationLineHash that GitHub goes by, and warns of any other.
		Fingerprints: map[string]string{"tfexplainFinding/v1": one.fingerprint},
	}
	if one.severity == expected {
		result.Level = "note"
	}
	result.Properties.Verdict, result.Properties.Action = one.verdict, one.action
	return result
}
