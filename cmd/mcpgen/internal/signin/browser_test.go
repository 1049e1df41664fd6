package signin

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// program returns the path of an executable file, which is never run.
func program(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name+".exe")
	if err := os.WriteFile(path, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyWebAddressesGoToABrowser(t *testing.T) {
	t.Setenv("BROWSER", program(t, "browser"))
	for _, address := range []string{
		"", "--version", "file:///notes.txt", "javascript:void(0)", "app://open", "https:path", "//example.com",
		"https://example.com/?a b", `https://example.com/?a"b`, `https://example.com/?a\`, "https://example.com/\n",
	} {
		if words, err := browserCommand("linux", address); !errors.Is(err, errNotWebAddress) {
			t.Errorf("%q gives %q, %v", address, words, err)
		}
	}
}

func TestAddressIsOneArgumentOfTheFirstBrowserThatExists(t *testing.T) {
	const address = "https://example.com/?a=1&b=$(c);d='%25s'"
	plain, spaced := program(t, "browser"), program(t, "my browser")
	for setting, want := range map[string][]string{
		spaced:                  {spaced, address},
		plain + " --new-tab":    {plain, "--new-tab", address},
		plain + " %s --new-tab": {plain, address, "--new-tab"},
		plain + " -c open(%s)":  {plain, "-c", "open(%s)", address},
		plain + ".gone":         nil,
		strings.Join([]string{plain + ".gone", "", plain, spaced}, string(os.PathListSeparator)): {plain, address},
	} {
		t.Setenv("BROWSER", setting)
		if got, _ := browserCommand("linux", address); !slices.Equal(got, want) {
			t.Errorf("BROWSER=%s gives %q, want %q", setting, got, want)
		}
	}
}

func TestWithNoDisplayThereIsNoBrowser(t *testing.T) {
	for _, name := range []string{"BROWSER", "DISPLAY", "WAYLAND_DISPLAY"} {
		t.Setenv(name, "")
	}
	if got := browsers("linux"); got != nil {
		t.Errorf("got %q", got)
	}
}
