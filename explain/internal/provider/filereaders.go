package provider

// FileReader is a data source that returns the content of a file.
type FileReader struct {
	TypeRow
	// Path is the argument that names the file.
	Path string `json:"path"`
	// Results gives the form of each result: "text", InBase64, or the name of one of Terraform's digest functions.
	Results   map[string]string `json:"results"`
	Sensitive bool              `json:"sensitive"`
}

// InBase64 is the form of a result that holds the encoded content.
const InBase64 = "base64"

// FileReaders returns the rows for a data source's type.
var FileReaders = tableByType[FileReader]("filereaders.json")
