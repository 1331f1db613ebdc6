package sample

// Cache is the schema's resource.
type Cache struct{ Filled bool }

// Reset empties it.
func (c *Cache) Reset() { c.Filled = false }
