// Package processes tests whole matches between separate processes, over the real
// transports on loopback. Each peer is the test binary, run again.
package processes
