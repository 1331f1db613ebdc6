package quic

// DialWith is Dial with a resolver of the test's own.
var DialWith = dial
