package webpage

import (
	"strings"
	"testing"
)

var documents = map[string]string{ // and what each loads
	`<SCRIPT SRC=a.js></SCRIPT><img alt="a > b" src='b.png?x=1&amp;y=2'>`:                     "resources a.js, resources b.png?x=1&y=2",
	"<img\r\nsrc=\" a \"\r\nsrc=\"ignored\">":                                                 "resources a",
	`<img srcset="a 1x, b 2x"><video poster=c><source src=d></video>`:                         "resources a, resources b, resources c, resources d",
	`<iframe src=a></iframe><base href=b>`:                                                    "frames a, base b",
	`<link rel="alternate stylesheet" href=a><link rel=preload as=fetch href=b>`:              "resources a, connect b",
	`<a href=a></a><link rel=canonical href=b><img data-src=c>`:                               "",
	`<!-- <img src=a> --><textarea><img src=b></textarea><p>fetch("c") url(d)`:                "",
	`<style>@import "a"; p { background: URL( b ) } /* url(c) */ q { content: "url(d)" }`:     "resources a, resources b",
	`<p style="background: url(&quot;a&quot;)">`:                                              "resources a",
	`<script>fetch("a"); new WebSocket('b'); x.open("GET", "c"); new EventSource("d")`:        "connect a, connect b, connect c, connect d",
	`<script type=module>import a from "a"; import "b"; await import("c")</script>`:           "resources a, resources b, resources c",
	`<script type=importmap>{"imports": {"name": "a"}}</script>`:                              "resources a",
	"<script>// fetch('a')\r\n/* fetch('b') */ log(\"fetch('c')\", `<img src=d>`)</script>":   "",
	"<script>fetch(`https://a.example/${id}`); fetch(`https://${host}/b`); fetch(c)</script>": "connect https://a.example/",
	`<script type="application/json">fetch("a")</script>`:                                     "",
	`<script>const quote = /["']/; fetch("a")</script>`:                                       "connect a",
	`<script>s.split(/[/"]\//); x = a / 2; fetch("a"); y = (b) / 2; z = /* " */ fetch("b")`:   "connect a, connect b",
	`<script>a.src = "a"; b.src='b'; c.src == "c"; d.srcdoc = "d"; e.href = "e"`:              "src a, src b",
	"<script>const tick = /`/;\nfetch(\"a\")</script>":                                        "connect a",
}

func TestLoadsAreFoundInTagsStylesAndScripts(t *testing.T) {
	for document, want := range documents {
		var got []string
		for _, load := range Loads(document) {
			got = append(got, string(load.Kind)+" "+load.URL)
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("%s\n got %s\nwant %s", document, got, want)
		}
	}
}

// A page may be cut off anywhere.
func FuzzLoadsLieInTheDocumentInOrder(f *testing.F) {
	for document := range documents {
		f.Add(document)
	}
	f.Fuzz(func(t *testing.T, document string) {
		for end := max(0, len(document)-100); end <= len(document); end++ {
			last := 0
			for _, load := range Loads(document[:end]) {
				if load.Offset < last || load.Offset > end {
					t.Fatalf("%q has %+v, after offset %d", document[:end], load, last)
				}
				last = load.Offset
			}
		}
	})
}

func BenchmarkLoadsOfABundle(b *testing.B) {
	document := "<script>" + strings.Repeat(`function f(a){return a.map(x=>"y"+x/2).join('z')};`, 20000) + "</script>"
	b.SetBytes(int64(len(document)))
	for b.Loop() {
		Loads(document)
	}
}
