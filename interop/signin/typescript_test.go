package signin

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

func testTypeScript(t *testing.T, s *shop) {
	var log bytes.Buffer
	client := judge.Node(t, judge.Path("interop/signin/testdata/client.mjs"), s.url)
	client.Stderr = &log
	in, err := client.StdinPipe()
	check(t, err)
	out, err := client.StdoutPipe()
	check(t, err)
	check(t, client.Start())

	var steps []string
	for lines := bufio.NewScanner(out); lines.Scan(); {
		step := lines.Text()
		if strings.HasPrefix(step, s.issuer) {
			fmt.Fprintln(in, s.agree(t, step))
			step = "signed in"
		}
		steps = append(steps, step)
	}
	const want = "signed in, list_orders ran, signed in, place_order ran, list_orders ran, place_order ran, list_orders ran"
	if err, got := client.Wait(), strings.Join(steps, ", "); err != nil || got != want {
		t.Errorf("got  %s\nwant %s\n%v %s", got, want, err, &log)
	}
}
