package history

// HasLink is true when a commit has a symbolic link with this target.
func (c *Commit) HasLink(path, target string) bool {
	entry, err := c.Find(path)
	if err != nil || entry.mode != linkMode {
		return false
	}
	blob, err := c.repository.objects.read(entry.ID)
	return err == nil && string(blob.content) == target
}
