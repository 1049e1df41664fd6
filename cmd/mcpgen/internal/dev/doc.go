// Package dev serves a Go package while it is being edited. Clients stay connected
// to one server, which passes their requests to the latest build of the package.
//
//	 start                 built and started
//	───────> BUILDING ─────────────────────────> SERVING
//	          ^ ^  │ <───────── a save ─────────
//	  a save, │ │  │ failed
//	or a call │ │  v
//	          BROKEN
//
// While BUILDING, requests wait, so that none is answered by code older than the last
// save; a further save starts the build afresh. While BROKEN, the last good lists stay
// on offer, and a call tries the build again and fails with its diagnostics. A server that
// is slow to start counts as BROKEN until it answers, but no call starts it again.
package dev
