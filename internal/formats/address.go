package formats

import "strings"

func isHostname(s string) bool {
	s = strings.TrimSuffix(s, ".")
	if len(s) > 253 {
		return false
	}
	for label := range strings.SplitSeq(s, ".") {
		if label == "" || len(label) > 63 || label[0] == '-' || label[len(label)-1] == '-' || !madeOf(label, "-") {
			return false
		}
	}
	return true
}

// isIPv4 and isIPv6 do without package netip, as merely importing it adds 70 KB
// to every server.
func isIPv4(s string) bool {
	if strings.Count(s, ".") != 3 {
		return false
	}
	for part := range strings.SplitSeq(s, ".") {
		if !allDigits(part) || len(part) > 3 || len(part) == 3 && part > "255" || part[0] == '0' && part != "0" {
			return false
		}
	}
	return true
}

func isIPv6(s string) bool {
	if i := strings.LastIndexByte(s, ':'); i >= 0 && isIPv4(s[i+1:]) {
		s = s[:i+1] + "0:0"
	}
	before, after, shortened := strings.Cut(s, "::")
	groups := 0
	for _, half := range [...]string{before, after} {
		if half == "" {
			continue
		}
		for group := range strings.SplitSeq(half, ":") {
			if groups++; group == "" || len(group) > 4 || !hasShape(group, "xxxx"[:len(group)]) {
				return false
			}
		}
	}
	return shortened && groups < 8 || !shortened && groups == 8
}

// isEmail follows the Mailbox rule of RFC 5321.
func isEmail(s string) bool {
	at := strings.LastIndexByte(s, '@')
	if at < 1 || at > 64 || len(s) > 254 {
		return false
	}
	local, domain := s[:at], s[at+1:]
	if quoted, ok := between(local, `"`, `"`); ok {
		for i := 0; i < len(quoted); i++ {
			if quoted[i] == '\\' && i+1 < len(quoted) {
				i++
			} else if quoted[i] == '\\' || quoted[i] == '"' {
				return false
			}
			if quoted[i] < ' ' || quoted[i] > '~' {
				return false
			}
		}
	} else {
		for atom := range strings.SplitSeq(local, ".") {
			if atom == "" || !madeOf(atom, "!#$%&'*+-/=?^_`{|}~") {
				return false
			}
		}
	}
	if addr, ok := between(domain, "[IPv6:", "]"); ok {
		return isIPv6(addr)
	}
	if addr, ok := between(domain, "[", "]"); ok {
		return isIPv4(addr)
	}
	return isHostname(domain)
}

func between(s, prefix, suffix string) (string, bool) {
	s, before := strings.CutPrefix(s, prefix)
	s, after := strings.CutSuffix(s, suffix)
	return s, before && after
}

// isURI follows RFC 3986. Package url is far more lenient.
func isURI(s string, absolute bool) bool {
	const plain = "-._~!$&'()*+,;=%"
	for i := range len(s) {
		if s[i] == '%' && (i+2 >= len(s) || !isHex(s[i+1]) || !isHex(s[i+2])) {
			return false
		}
	}
	s, fragment, _ := strings.Cut(s, "#")
	s, query, _ := strings.Cut(s, "?")
	if i := strings.IndexAny(s, ":/"); i >= 0 && s[i] == ':' {
		if !isLetter(s[0]) || !madeOf(s[:i], "+-.") {
			return false
		}
		s = s[i+1:]
	} else if absolute {
		return false
	}
	if rest, ok := strings.CutPrefix(s, "//"); ok {
		var host string
		host, s, _ = strings.Cut(rest, "/")
		if user, after, ok := strings.Cut(host, "@"); ok && madeOf(user, plain+":") {
			host = after
		}
		if i := strings.LastIndexByte(host, ':'); i >= 0 && (i == len(host)-1 || allDigits(host[i+1:])) {
			host = host[:i]
		}
		if addr, ok := between(host, "[", "]"); !madeOf(host, plain) && (!ok || !isIPv6(addr)) {
			return false
		}
	}
	return madeOf(s, plain+":@/") && madeOf(query, plain+":@/?") && madeOf(fragment, plain+":@/?")
}
