package explain_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"tfexplain/explain"
	"tfexplain/explain/render"
	"tfexplain/fixtures"
	"tfexplain/planmodel"
)

// A program can read the report's fields, or have the render package word them.
func ExampleExplain() {
	file, err := os.Open(fixtures.Path("cases", "two-roots", "plan.json"))
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	saved, err := planmodel.OpenSavedPlan(fixtures.Path("cases", "two-roots", "plan.tfplan"))
	if err != nil {
		log.Fatal(err)
	}

	for document := range planmodel.Read(file) {
		if document.Err != nil {
			log.Fatal(document.Err)
		}
		if err := document.Plan.Attach(saved); err != nil {
			log.Fatal(err)
		}
		explained, err := explain.Explain(context.Background(), explain.Evidence{Plan: document.Plan}, explain.Options{})
		if err != nil {
			log.Fatal(err)
		}
		for _, finding := range explained.Findings {
			fmt.Println(finding.Address, finding.Action, finding.Attributes, finding.Verdict)
			fmt.Println(render.Sentence(finding.Grounds))
			for _, root := range finding.Roots {
				fmt.Println("root:", root.Address, root.Kind)
			}
		}
	}
	// Output:
	// aws_launch_configuration.app replace [user_data] needless
	// data.template_file.boot has the same arguments as last time, and user_data will come out as it is now.
	// root: aws_cloudwatch_log_group.app planned_change
	// root: aws_sns_topic.alerts planned_change
}
