package mcpoauth_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

func Example() {
	site := protectedServer()
	defer site.Close()

	signIn, err := mcpoauth.New(site.URL, &mcpoauth.Options{
		Grant:        mcpoauth.ClientCredentials(),
		Issuer:       site.URL,
		ClientID:     "nightly-report",
		ClientSecret: "secret",
	})
	if err != nil {
		log.Fatal(err)
	}
	c, err := mcpclient.Dial(context.Background(), site.URL, &mcpclient.Options{HTTPClient: signIn.Client()})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	fmt.Println("connected to", c.Server().Name)
	// Output:
	// token for nightly-report
	// connected to orders
}

// protectedServer is a toy that is its own issuer.
func protectedServer() *httptest.Server {
	handler, err := mcphttp.New(mcp.NewServer(mcp.Options{Name: "orders"}), nil)
	if err != nil {
		log.Fatal(err)
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch id, _, _ := r.BasicAuth(); {
		case r.URL.Path == "/token":
			fmt.Println("token for", id)
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token":"abc","token_type":"Bearer"}`)
		case r.Header.Get("Authorization") == "Bearer abc":
			handler.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
}
