package appui

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
)

// An Origin is an entry of a view's Content Security Policy, in lower case.
type Origin struct {
	Scheme string
	Host   string // may start with "*."
	Port   string // "*" for any; never empty
}

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}

// ParseOrigin reads scheme://host[:port]. Hosts paste an origin into a header, so
// anything else is refused. sockets also allows the schemes ws and wss.
func ParseOrigin(text string, sockets bool) (Origin, error) {
	scheme, rest, _ := strings.Cut(strings.ToLower(text), "://")
	host, port, hasPort := strings.Cut(rest, ":")
	switch number, _ := strconv.ParseUint(port, 10, 32); {
	case defaultPorts[scheme] == "" || !strings.Contains(text, "://"):
		return Origin{}, errors.New("it must start with a scheme, such as https://")
	case !sockets && strings.HasPrefix(scheme, "ws"):
		return Origin{}, errors.New("only connections can use ws:// or wss://")
	case strings.ContainsAny(rest, "/?#"):
		return Origin{}, errors.New("it must end after the host or port")
	case strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 }):
		return Origin{}, errors.New("its host must be in ASCII, with xn-- for other scripts")
	case !isHost(strings.TrimPrefix(host, "*.")):
		return Origin{}, errors.New("its host must be a name or an IPv4 address, and only *. may precede that")
	case hasPort && port != "*" && (number < 1 || number > 65535 || port[0] == '0'):
		return Origin{}, errors.New("its port must be from 1 to 65535, or *")
	}
	return Origin{scheme, host, cmp.Or(port, defaultPorts[scheme])}, nil
}

// isHost reports whether name is labels of letters, digits and hyphens, between dots.
func isHost(name string) bool {
	for label := range strings.SplitSeq(name, ".") {
		if label == "" || strings.ContainsFunc(label, func(r rune) bool { return !isAlphanumeric(r) && r != '-' }) {
			return false
		}
	}
	return true
}

// Allows reports whether a policy that lists o lets a page load from target.
func (o Origin) Allows(target Origin) bool {
	suffix, wild := strings.CutPrefix(o.Host, "*")
	if o.Host != target.Host && (!wild || !strings.HasSuffix(target.Host, suffix)) {
		return false
	}
	samePort := o.Port == "*" || o.Port == target.Port
	if target.Scheme == o.Scheme+"s" { // browsers allow the secure form too
		return samePort || o.Port == "80" && target.Port == "443"
	}
	return samePort && o.Scheme == target.Scheme
}

// String returns the origin without a default port.
func (o Origin) String() string {
	if o.Port == defaultPorts[o.Scheme] {
		return o.Scheme + "://" + o.Host
	}
	return o.Scheme + "://" + o.Host + ":" + o.Port
}
