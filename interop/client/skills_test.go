package client

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

// The scenarios of the Skills extension are in no requirement set.
func TestSkillScenarios(t *testing.T) {
	for _, name := range []string{"no-prefetch", "verify-digest", "verify-size", "verify-frontmatter"} {
		scenario := "sep-2640-client-" + name
		runSuite(t, "--scenario", scenario).RequireWhole(t, scenario)
	}
}

// useSkills lists the skills and, where the scenario has the client load them, reads
// the other files of each that loads. The suite sees whether it went on to those.
func useSkills(ctx context.Context, url, scenario string) error {
	c, err := mcpclient.Dial(ctx, url, &mcpclient.Options{ProbeTimeout: time.Minute})
	if err != nil {
		return err
	}
	defer c.Close()
	all, err := mcpclient.Collect(skillclient.List(ctx, c))
	if err != nil || strings.HasSuffix(scenario, "no-prefetch") {
		return err
	}
	for _, skill := range all {
		if _, err := skill.Load(ctx); errors.Is(err, skillclient.ErrUnverified) {
			continue
		}
		// After any other failure it goes on, so that only verification passes.
		for _, file := range skill.Files {
			_, _ = skill.ReadFile(ctx, file.Path)
		}
	}
	return nil
}
