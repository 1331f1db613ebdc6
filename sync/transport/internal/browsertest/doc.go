// Package browsertest runs the browser's clients in headless Chromium, against native hosts on
// loopback. The page is this package's test binary, built with GOOS=js. It is a package of
// its own so that a game's go mod tidy does not fetch the browser's driver.
package browsertest
