package detmath

// Quat is the schema's quat: a rotation, when it has unit length.
type Quat struct{ X, Y, Z, W float32 }
