package provider

// BootScript says where some resource types hold a boot script, and what a change to it does.
type BootScript struct {
	Row
	// Types are resource types. "*" stands for each type that no row names.
	Types []string `json:"types"`
	// Paths lead to the script, with "/" between steps and "*" for each key of a map. A nested block needs no index.
	Paths []string `json:"paths"`
	// Digest is how the provider may store the script. It is empty where it stores the script itself.
	Digest Digest `json:"digest"`
	// Decoded is true when a script that is given as base64, and not stored as a digest, is stored decoded.
	Decoded bool `json:"decoded"`
	// Base64 is "required" or "optional" where one layer of it is known to be taken off before the machine gets the script.
	Base64 string `json:"base64"`
	// Runner is set where an agent runs the script as it is. Else it goes to cloud-init, which undoes gzip and CRLF.
	Runner Runner `json:"runner"`
	// InPlace is true when a change need not replace the resource.
	InPlace bool `json:"in_place"`
	// Restarts is true when an update in place stops and starts the machine.
	Restarts bool `json:"restarts"`
	// ReplaceFlag names the argument that asks for a replacement, where an unknown value still plans an update.
	ReplaceFlag string `json:"replace_flag"`
}

// Digest names a way to hash a script.
type Digest string

// The digests. Each is a SHA-1, in hex unless its name says otherwise.
const (
	SHA1OfText       Digest = "sha1_of_text"
	SHA1OfDecoded    Digest = "sha1_of_decoded"
	SHA1OfEncoded    Digest = "sha1_of_encoded"
	Base64SHA1OfText Digest = "base64_sha1_of_text"
)

// Runner is the program that is handed a script byte for byte.
type Runner string

// The runners. AnyProgram is for text of which only its own first line says how it is run.
const (
	Shell      Runner = "shell"
	PowerShell Runner = "powershell"
	Batch      Runner = "batch"
	AnyProgram Runner = "any"
)

// AnyType is the key of the rows that hold for each resource type without rows of its own.
const AnyType = "*"

// BootScripts returns every row.
var BootScripts = table[BootScript]("bootscripts.json")
