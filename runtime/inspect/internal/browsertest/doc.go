// Package browsertest clicks through the inspector's page in headless Chromium. It is a
// package of its own so that a game's go mod tidy does not fetch the browser's driver.
package browsertest
