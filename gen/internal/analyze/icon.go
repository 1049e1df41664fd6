package analyze

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// maxIconFile limits an embedded icon, which every listing carries.
const maxIconFile = 64 << 10

// icons reads icon= and darkicon=.
func (a *analyzer) icons(opts directive.Options) []model.Icon {
	light, dark := opts.Get("icon"), opts.Get("darkicon")
	switch {
	case light != nil && dark != nil:
		return []model.Icon{a.icon(light, "light"), a.icon(dark, "dark")}
	case light != nil:
		return []model.Icon{a.icon(light, "")}
	case dark != nil:
		a.Errorf(dark.Pos, "darkicon needs an icon beside it").Hint("add icon= for light themes, or write icon= in its place")
	}
	return nil
}

func (a *analyzer) icon(o *directive.Option, theme string) model.Icon {
	if uriScheme.MatchString(o.Value) || path.IsAbs(o.Value) || strings.Contains(o.Value, `\`) {
		u, err := url.Parse(o.Value)
		if ok := err == nil && (u.Scheme == "https" && u.Host != "" || u.Scheme == "data" && strings.Contains(u.Opaque, ",")); !ok {
			a.Errorf(o.ValuePos, "an icon must be an https: or data: URI, or a relative path").Hint("name a file from the package's folder, as in icons/add.png")
		}
		return model.Icon{URI: o.Value, Theme: theme}
	}
	data, mime, err := readImage(filepath.Join(a.pkg.Dir, o.Value))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fs.ErrNotExist // in the same words on every system
	}
	if err != nil {
		a.Errorf(o.ValuePos, "cannot embed the icon %q: %v", o.Value, err).
			Hint("name a small PNG, JPEG, GIF, WebP or SVG file, from the package's folder; or give an https: URI")
	}
	return model.Icon{URI: "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data), MIME: mime, Theme: theme}
}

func readImage(name string) (data []byte, mime string, err error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, "", err
	case !info.Mode().IsRegular():
		return nil, "", errors.New("it is not a file")
	case info.Size() > maxIconFile:
		return nil, "", fmt.Errorf("it is over %d KiB", maxIconFile>>10)
	}
	if data, err = os.ReadFile(name); err != nil {
		return nil, "", err
	}
	if mime = http.DetectContentType(data); strings.HasPrefix(mime, "image/") {
		return data, mime, nil
	}
	if !strings.EqualFold(filepath.Ext(name), ".svg") || !bytes.Contains(data, []byte("<svg")) {
		return nil, "", errors.New("it is not an image")
	}
	// It is text, whose line ends a checkout may have changed.
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), "image/svg+xml", nil
}
