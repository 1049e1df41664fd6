package mcpoauth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/cryptosigner"
)

// claims are those of a client's assertion (RFC 7523) or a DPoP proof (RFC 9449).
type claims struct {
	ID       string `json:"jti"`
	IssuedAt int64  `json:"iat"`

	Issuer   string `json:"iss,omitempty"`
	Subject  string `json:"sub,omitempty"`
	Audience string `json:"aud,omitempty"`
	Expires  int64  `json:"exp,omitempty"`

	Method    string `json:"htm,omitempty"`
	URL       string `json:"htu,omitempty"`
	TokenHash string `json:"ath,omitempty"`
	Nonce     string `json:"nonce,omitempty"`
}

func algorithm(key crypto.Signer) (jose.SignatureAlgorithm, error) {
	algorithms := cryptosigner.Opaque(key).Algs()
	if len(algorithms) == 0 {
		return "", errors.New("the client's key must be ECDSA (P-256, P-384 or P-521), RSA or Ed25519")
	}
	return algorithms[0], nil
}

func sign(key crypto.Signer, header *jose.SignerOptions, c claims) (string, error) {
	alg, err := algorithm(key)
	if err != nil {
		return "", err
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: alg, Key: cryptosigner.Opaque(key)}, header)
	if err != nil {
		return "", err
	}
	c.ID, c.IssuedAt = rand.Text(), time.Now().Unix()
	payload, err := json.Marshal(c)
	if err != nil {
		return "", err
	}
	signed, err := signer.Sign(payload)
	if err != nil {
		return "", err
	}
	return signed.CompactSerialize()
}

// clientAssertion proves the client to one issuer. Its audience is not the token
// endpoint, as a false issuer could name a real one's and pass the assertion on.
func (t *Transport) clientAssertion(clientID, issuer string) (string, error) {
	if t.opts.ClientKey == nil {
		return "", errors.New("the client proves itself with a key, and none was given")
	}
	header := new(jose.SignerOptions).WithType("JWT")
	if t.opts.ClientKeyID != "" {
		header.WithHeader("kid", t.opts.ClientKeyID)
	}
	return sign(t.opts.ClientKey, header, claims{Issuer: clientID, Subject: clientID, Audience: issuer, Expires: time.Now().Add(5 * time.Minute).Unix()})
}

// newProofKey makes a key for DPoP, whose algorithm is ES256.
func newProofKey() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	return x509.MarshalPKCS8PrivateKey(key)
}

// prove adds a DPoP proof to a request. One for a token endpoint has no token.
func (t *Transport) prove(req *http.Request, proofKey []byte, token string) error {
	parsed, _ := x509.ParsePKCS8PrivateKey(proofKey)
	key, ok := parsed.(*ecdsa.PrivateKey)
	if !ok {
		return errDamaged
	}
	c := claims{Method: req.Method, URL: origin(req.URL) + req.URL.EscapedPath()}
	if nonce, ok := t.nonces.Load(origin(req.URL)); ok {
		c.Nonce = nonce.(string)
	}
	if token != "" {
		hash := sha256.Sum256([]byte(token))
		c.TokenHash = base64.RawURLEncoding.EncodeToString(hash[:])
	}
	proof, err := sign(key, (&jose.SignerOptions{EmbedJWK: true}).WithType("dpop+jwt"), c)
	req.Header.Set("DPoP", proof)
	return err
}

// noteNonce keeps the nonce that a response wants in the next proof, if any.
func (t *Transport) noteNonce(from *url.URL, resp *http.Response) {
	if nonce := resp.Header.Get("DPoP-Nonce"); nonce != "" {
		t.nonces.Store(origin(from), nonce)
	}
}

// proving is an http.RoundTripper that adds proofs to the requests for a token.
type proving struct {
	t    *Transport
	key  []byte
	next http.RoundTripper
}

func (p proving) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	if err := p.t.prove(req, p.key, ""); err != nil {
		return nil, err
	}
	resp, err := p.next.RoundTrip(req)
	if err == nil {
		p.t.noteNonce(req.URL, resp)
	}
	return resp, err
}
