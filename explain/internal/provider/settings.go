package provider

// Setting is something that a provider is set up with, such as its region, and on which its lookups depend.
type Setting struct {
	Row
	Provider string `json:"provider"`
	Name     string `json:"name"`
	// Path leads to it in the provider block, with "/" between steps. Part cuts it out of the value there.
	Path string  `json:"path"`
	Part Pattern `json:"part"`
	// IsMap is true for a map that is empty unless the provider block sets it.
	IsMap bool `json:"is_map"`
	// MergedInto is the attribute in which resources show such a map, with what the environment adds to it.
	MergedInto string `json:"merged_into"`
	// Overrides are the arguments with which a resource or a lookup works elsewhere than its provider.
	Overrides []string `json:"overrides"`
	// InResources and InLookups cut the setting out of attributes of deployed resources, and of a lookup's last answer.
	InResources map[string]Pattern `json:"in_resources"`
	InLookups   map[string]Pattern `json:"in_lookups"`
	// From is another setting from which this one follows, by the longest of ByPrefix that it starts with.
	From     string            `json:"from"`
	ByPrefix map[string]string `json:"by_prefix"`
}

var settings = tableBy("settings.json", func(row Setting) []string { return []string{row.Provider} })

// SettingsOf returns the settings of the provider of a resource or data source type.
func SettingsOf(resourceType string) []Setting { return settings(nameOf(resourceType)) }

// Following returns the value that follows from that of the setting From, or "".
func (s Setting) Following(other string) string {
	for length := len(other); other != "" && length >= 0; length-- {
		if value, ok := s.ByPrefix[other[:length]]; ok {
			return value
		}
	}
	return ""
}
