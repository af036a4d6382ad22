// Command manpages writes tfexplain's manual pages to a folder, for a release.
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"tfexplain/cmd/tfexplain/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: manpages DIR")
	}
	root := cli.NewCommand(cli.Environment{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv})
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "tfexplain"}, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
