package provider

// Versioned lists lookups that follow the latest version of something which others publish, so that it can be pinned.
type Versioned struct {
	TypeRow
}

var versioned = tableByType[Versioned]("versioned.json")

// HasVersions is true for a lookup whose answer can be held to one version.
func HasVersions(dataType string) bool { return len(versioned(dataType)) > 0 }
