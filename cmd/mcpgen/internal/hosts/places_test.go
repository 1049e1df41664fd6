package hosts

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func host(name string) Host {
	return All[slices.IndexFunc(All, func(h Host) bool { return h.Name == name })]
}

func TestTheUsersFileIsWhereTheHostReadsIt(t *testing.T) {
	const msix = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"
	for _, test := range []struct {
		host, goos, variable string // the variable is set to the folder "set"
		folders              []string
		want                 string
	}{
		{"claude-code", "linux", "", nil, ".claude.json"},
		{"claude-code", "darwin", "CLAUDE_CONFIG_DIR", nil, "set/.claude.json"},
		{"claude-desktop", "darwin", "", nil, "Library/Application Support/Claude/claude_desktop_config.json"},
		{"claude-desktop", "linux", "XDG_CONFIG_HOME", nil, "set/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "APPDATA", []string{"AppData/Local/Packages/Other_1/LocalCache/Roaming/Claude"}, "set/Claude/claude_desktop_config.json"},
		{"claude-desktop", "windows", "", []string{msix, "AppData/Roaming/Claude"}, msix + "/claude_desktop_config.json"},
		{"codex", "linux", "", nil, ".codex/config.toml"},
		{"codex", "windows", "CODEX_HOME", nil, "set/config.toml"},
		{"cursor", "windows", "", nil, ".cursor/mcp.json"},
		{"gemini", "linux", "GEMINI_CLI_HOME", nil, "set/.gemini/settings.json"},
		{"vscode", "linux", "", nil, ".config/Code/User/mcp.json"},
		{"vscode", "darwin", "", nil, "Library/Application Support/Code/User/mcp.json"},
		{"windsurf", "darwin", "", nil, ".config/devin/mcp_config.json"},
		{"windsurf", "linux", "", []string{".codeium/windsurf"}, ".codeium/windsurf/mcp_config.json"},
		{"windsurf", "linux", "", []string{".codeium/windsurf", ".config/devin"}, ".config/devin/mcp_config.json"},
		{"zed", "darwin", "XDG_CONFIG_HOME", nil, ".config/zed/settings.json"},
		{"zed", "windows", "", nil, "AppData/Roaming/Zed/settings.json"},
	} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		t.Setenv("USERPROFILE", home)
		for _, name := range []string{"XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
			t.Setenv(name, "")
			if name == test.variable {
				t.Setenv(name, filepath.Join(home, "set"))
			}
		}
		for _, dir := range test.folders {
			if err := os.MkdirAll(filepath.Join(home, dir), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := host(test.host).Installed(test.goos).UserFile(test.goos); err != nil || got != filepath.Join(home, test.want) {
			t.Errorf("%s on %s: got %s (%v), want %s", test.host, test.goos, got, err, test.want)
		}
	}
}
