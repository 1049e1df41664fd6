package mcpclient_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// sessionTasks is a server of 2025-11-25 whose tasks have their tool's name as id.
// The tool "late" requires a task only from the second listing on.
func sessionTasks(log *[]string) script {
	lists, polls := 0, 0
	return func(m message) string {
		name := m.at("params", "name") + m.at("params", "taskId")
		switch m.method() {
		case "server/discover":
			return m.refuse(-32601, "null")
		case "initialize":
			return m.result(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"tasks":{"cancel":{},"requests":{"tools":{"call":{}}}}}}`)
		case "notifications/initialized":
			return ""
		}
		*log = append(*log, strings.TrimSpace(m.method()+" "+name+m.at("params", "task")))
		switch m.method() {
		case "tools/list":
			const required = `","execution":{"taskSupport":"required"}}`
			tools := `{"name":"plain","execution":{"taskSupport":"optional"}},{"name":"slow` + required + `,{"name":"fails` + required + `,{"name":"endless` + required
			if lists++; lists > 1 {
				tools += `,{"name":"late` + required
			}
			return m.result(`{"tools":[%s]}`, tools)
		case "tools/call":
			if name == "plain" {
				return m.result(okResult)
			} else if m.at("params", "task") == "" {
				return m.refuse(-32601, "null")
			}
			return m.result(`{"task":{"taskId":%q,"status":"working","statusMessage":"begun","pollInterval":2000}}`, name)
		case "tasks/get":
			if polls++; polls == 1 || name == "endless" {
				return m.result(`{"status":"working","statusMessage":"half","pollInterval":2000}`)
			}
			return m.result(`{"status":%q}`, map[bool]string{true: "failed", false: "completed"}[name == "fails"])
		}
		if name == "fails" {
			return m.refuse(-32603, "null")
		}
		return m.result(okResult)
	}
}

func TestAToolThatRequiresATaskOf20251125IsFollowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log, progress []string
		sent := func(want string) {
			t.Helper()
			synctest.Wait()
			equal(t, strings.Join(log, ", "), want)
			log = nil
		}
		c := sessionTasks(&log).connect(t, nil)
		began := time.Now()
		r, err := c.CallTool(t.Context(), "slow", nil, &mcpclient.CallOptions{Progress: func(p mcpclient.Progress) { progress = append(progress, p.Message) }})
		check(t, err)
		equal(t, r.Text()+" "+strings.Join(progress, " ")+" "+time.Since(began).String(), "ok begun half 4s")
		sent("tools/list, tools/call slow{}, tasks/get slow, tasks/get slow, tasks/result slow")

		equal(t, callText(t, c, "plain", nil), "ok")
		sent("tools/call plain")
		equal(t, callText(t, c, "late", nil), "ok")
		sent("tools/call late, tools/list, tools/call late{}, tasks/get late, tasks/result late")

		_, err = c.CallTool(t.Context(), "fails", nil, nil)
		wantError(t, err, "refused")
		sent("tools/call fails{}, tasks/get fails, tasks/result fails")

		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		_, err = c.CallTool(ctx, "endless", nil, nil)
		wantError(t, err, "deadline")
		sent("tools/call endless{}, tasks/get endless, tasks/cancel endless")

		_, err = c.Do(t.Context(), "tools/call", map[string]any{"name": "slow", "task": map[string]int{"ttl": 1}}, nil)
		check(t, err)
		sent(`tools/call slow{"ttl":1}`)

		_, err = sessionTasks(&log).connect(t, &mcpclient.Options{NoTasks: true}).CallTool(t.Context(), "slow", nil, nil)
		wantError(t, err, "refused")
		sent("tools/call slow")
	})
}
