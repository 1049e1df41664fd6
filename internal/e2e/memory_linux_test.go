package e2e

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
)

var hoard = builder("hoard", "./hoard")

// startCapped starts a server that the kernel gives no more than 1 GiB.
func startCapped(t *testing.T) (p *process, url string) {
	p = start(t, nil, hoard(t), "--http", ":0")
	if err := unix.Prlimit(p.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: 1 << 30, Max: 1 << 30}, nil); err != nil {
		t.Fatal(err)
	}
	return p, p.url()
}

// firstLine posts a call, and returns the first line that it is sent but for
// comments. The call goes on until ctx ends.
func firstLine(ctx context.Context, url, tool, message string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(message))
	if err != nil {
		return "", err
	}
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {tool},
	}
	res, err := http.DefaultClient.Do(req) // closed when ctx ends
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { res.Body.Close() })
	lines := bufio.NewScanner(res.Body)
	for lines.Scan() && !strings.Contains(lines.Text(), "jsonrpc") {
	}
	return lines.Text(), lines.Err()
}

// keep returns a call whose argument repeats an element, padded to size bytes.
func keep(argument, element string, count, size int) string {
	message := call("keep", `{"`+argument+`":[`+strings.Repeat(element+",", count)+element+`]}`)
	message = strings.Replace(message, `"_meta":{`, `"_meta":{"progressToken":1,`, 1)
	return message + strings.Repeat(" ", max(size-len(message), 0))
}

func TestServerSurvivesTheWorstMessagesInOneGiB(t *testing.T) {
	const largest = 16 << 20
	p, url := startCapped(t)
	ordinary := func(text, want string) {
		t.Helper()
		if line, err := firstLine(t.Context(), url, "length", call("length", `{"text":"`+text+`"}`)); err != nil || !strings.Contains(line, want) {
			t.Fatalf("an ordinary call of %d bytes gave %.300s (%v)", len(text), line, err)
		}
	}
	for _, c := range []struct {
		name, message string
		fits          bool // in the decoding budget
	}{
		{"rows past the budget", keep("rows", "{}", largest/3-200, largest), false},
		{"values past the budget", keep("value", `{"":0}`, largest/7-200, largest), false},
		{"rows that just fit", keep("rows", "{}", 700_000, largest), true},
		{"rows that just fit, in a short message", keep("rows", "{}", 780_000, 0), true},
		{"values that just fit, in a short message", keep("value", `{"":0}`, 300_000, 0), true},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var wg sync.WaitGroup
		var kept, busy atomic.Int32
		for range 16 {
			wg.Go(func() {
				switch line, err := firstLine(ctx, url, "keep", c.message); {
				case c.fits && strings.Contains(line, "notifications/progress"):
					kept.Add(1)
				case strings.Contains(line, "MaxBytesInFlight"):
					busy.Add(1)
				case c.fits || !strings.Contains(line, "once decoded"):
					t.Errorf("%s: got %.300s (%v)", c.name, line, err)
				}
			})
		}
		ordinary("while they arrive", `"result":17`)
		wg.Wait()
		ordinary("while they are held", `"result":19`)
		cancel()
		if t.Logf("%s: %d kept, %d told to try again; peak %d MiB", c.name, kept.Load(), busy.Load(), p.peakMemory()>>20); busy.Load() == 16 {
			t.Errorf("%s: none was served", c.name)
		}
		ordinary(strings.Repeat("a", 10_000_000), `"result":10000000`)
	}
}

func TestMemoryCapEndsAServerThatPassesIt(t *testing.T) {
	p, url := startCapped(t)
	if line, err := firstLine(t.Context(), url, "allocate", call("allocate", `{"mebibytes":1200}`)); err == nil {
		t.Fatalf("got %s", line)
	}
	if log, _ := io.ReadAll(p.errOut); !strings.Contains(string(log), "memory") {
		t.Errorf("the server ended with %.300s", log)
	}
}
