package provider

// Archive is a data source that packs files of the checkout.
type Archive struct {
	TypeRow
	// Mode is the argument without which each file is packed with its mode on disk.
	Mode string `json:"mode"`
	// Format, File, Folder and Excludes are the arguments that say what is packed, and Output the one that only says where to.
	Format   string `json:"format"`
	File     string `json:"file"`
	Folder   string `json:"folder"`
	Excludes string `json:"excludes"`
	Output   string `json:"output"`
	// Inline is a file whose content is given in arguments, and Blocks one that is given in each nested block of a type.
	Inline InlineFile `json:"inline"`
	Blocks InlineFile `json:"blocks"`
	// Digests gives, for each result, the name of Terraform's function that makes it from the archive's bytes.
	Digests map[string]string `json:"digests"`
}

// InlineFile names the arguments that give a file's name and content, and the type of the block that holds them, if any.
type InlineFile struct {
	Type    string `json:"type"`
	Name    string `json:"name"`
	Content string `json:"content"`
}

// Archives returns the rows for a data source's type.
var Archives = tableByType[Archive]("archives.json")
