package hosts

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// folders finds the user's own files on the system goos.
type folders struct{ goos, home string }

// config is where desktop programs keep their settings.
func (f folders) config() string {
	switch f.goos {
	case "windows":
		return cmp.Or(os.Getenv("APPDATA"), filepath.Join(f.home, "AppData", "Roaming"))
	case "darwin":
		return filepath.Join(f.home, "Library", "Application Support")
	}
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(f.home, ".config"))
}

// dotConfig is config for the programs that use ~/.config on macOS too.
func (f folders) dotConfig() string {
	if f.goos == "darwin" {
		return filepath.Join(f.home, ".config")
	}
	return f.config()
}

func (f folders) claudeCode() string {
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), f.home), ".claude.json")
}

func (f folders) claudeDesktop() string {
	return filepath.Join(cmp.Or(f.claudePackage(), filepath.Join(f.config(), "Claude")), "claude_desktop_config.json")
}

// claudePackage returns the folder that Windows shows Claude Desktop in place
// of %APPDATA%\Claude if it is installed as an MSIX package, or "".
func (f folders) claudePackage() string {
	if f.goos != "windows" {
		return ""
	}
	packages := filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(f.home, "AppData", "Local")), "Packages")
	entries, _ := os.ReadDir(packages)
	for _, e := range entries {
		dir := filepath.Join(packages, e.Name(), "LocalCache", "Roaming", "Claude")
		if strings.HasPrefix(e.Name(), "Claude_") && exists(dir) {
			return dir
		}
	}
	return ""
}

func (f folders) codex() string {
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(f.home, ".codex")), "config.toml")
}

func (f folders) cursor() string { return filepath.Join(f.home, ".cursor", "mcp.json") }

func (f folders) gemini() string {
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), f.home), ".gemini", "settings.json")
}

func (f folders) vscode() string { return filepath.Join(f.config(), "Code", "User", "mcp.json") }

// Windsurf moved its file when it was renamed Devin Desktop.
func (f folders) devin() string { return filepath.Join(f.dotConfig(), "devin", "mcp_config.json") }

func (f folders) windsurf() string {
	return filepath.Join(f.home, ".codeium", "windsurf", "mcp_config.json")
}

func (f folders) zed() string {
	if f.goos == "windows" {
		return filepath.Join(f.config(), "Zed", "settings.json")
	}
	return filepath.Join(f.dotConfig(), "zed", "settings.json")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// UserFile returns the file that applies to all the user's projects. goos is
// this machine's system.
func (h Host) UserFile(goos string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return h.userFile(folders{goos, home}), nil
}

// Installed returns the host as this machine has it. That differs only for a
// Windsurf from before its renaming, which has no file in a project.
func (h Host) Installed(goos string) Host {
	home, err := os.UserHomeDir()
	f := folders{goos, home}
	if err == nil && h.Name == "windsurf" && exists(filepath.Dir(f.windsurf())) && !exists(filepath.Dir(f.devin())) {
		h.ProjectFile, h.userFile, h.urlKey = "", folders.windsurf, "serverUrl"
	}
	return h
}

// Of returns the name of the host whose file in a project has the absolute path
// file, and that project's folder. The folder is "" for the home folder, which
// is no project, and both are for any other file.
func Of(file string) (host, project string) {
	for _, h := range All {
		dir, ok := strings.CutSuffix(filepath.ToSlash(file), "/"+h.ProjectFile)
		if !ok || h.ProjectFile == "" {
			continue
		}
		project = filepath.Clean(dir + "/")
		if home, _ := os.UserHomeDir(); project == filepath.Clean(home) {
			project = ""
		}
		return h.Name, project
	}
	return "", ""
}
