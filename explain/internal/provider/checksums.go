package provider

// Checksum is a computed attribute that is a hash of one of the resource's arguments.
type Checksum struct {
	TypeRow
	Attribute string `json:"attribute"`
	// Text and File are the arguments that give the content itself, or a file that holds it.
	Text string `json:"text"`
	File string `json:"file"`
	// Function is Terraform's function for the hash of a text. With "file" in front, it hashes a file.
	Function string `json:"function"`
	// TrackedBy is the argument without which a change to the file is not uploaded.
	TrackedBy string `json:"tracked_by"`
	// Unless are the arguments with which the attribute may be something else.
	Unless []string `json:"unless"`
}

var checksums = tableByType[Checksum]("checksums.json")

// ChecksumOf returns false for an attribute that is not known to be a hash of an argument.
func ChecksumOf(resourceType, attribute string) (Checksum, bool) {
	return firstThat(checksums(resourceType), func(row Checksum) bool { return row.Attribute == attribute })
}
