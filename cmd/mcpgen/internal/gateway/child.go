package gateway

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// TokenVariable holds the static token that callers must send.
const TokenVariable = "MCPGEN_AUTH_TOKEN"

// ancestorsVariable lists digests of the commands that gateways ran to start this process.
const ancestorsVariable = "MCPGEN_SERVE_ANCESTORS"

// asChild returns the command with the environment that an upstream gets. It fails if
// the command is what started this gateway, as when a host's file that lists the gateway
// is also its --config: each copy would start another.
func asChild(c mcpclient.Command) (mcpclient.Command, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return c, err
	}
	digest := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", dir, c.Path, c.Args, c.Env)))
	ancestors := strings.Fields(os.Getenv(ancestorsVariable))
	if slices.Contains(ancestors, digest) {
		return c, errors.New("it is this gateway, which cannot serve itself; choose the others with --server NAME")
	}
	// The callers' token is not the upstream's to see. Its own "env" still wins.
	own := []string{TokenVariable + "=", TokenVariable + "_FILE=", ancestorsVariable + "=" + strings.Join(append(ancestors, digest), " ")}
	c.Env = append(own, c.Env...)
	return c, nil
}
