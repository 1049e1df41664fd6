//go:build !unix

package mcpclient

import "os"

// writerWithoutWaiting returns nil, as any write to a pipe may wait here.
func writerWithoutWaiting(*os.File) func([]byte) int { return nil }
