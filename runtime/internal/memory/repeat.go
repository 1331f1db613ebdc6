package memory

// Repeat fills b with its first size bytes. It doubles the filled part up to a
// block that stays in the first-level cache.
func Repeat(b []byte, size int) {
	block := size
	for done := size; done < len(b); {
		done += copy(b[done:], b[:block])
		if block < 4096 {
			block = done
		}
	}
}
