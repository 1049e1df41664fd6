// Package seal protects state that travels through clients or between
// replicas, so that they can neither read nor change it.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"time"
)

// The reasons why Open fails.
var (
	ErrInvalid = errors.New("it was changed, or belongs to another request, caller or key")
	ErrNewer   = errors.New("it was changed, or sealed by a newer release of this server")
	ErrExpired = errors.New("it has expired")
)

// A token is version, salt, then AES-GCM of expiry and payload. Each token has
// its own key, made from the salt, so a shared key does not wear out as it
// would with random 96-bit nonces.
const (
	version    = 1
	headerSize = 1 + 24
	expirySize = 8
)

var (
	encoding = base64.RawURLEncoding.Strict()
	nonce    = make([]byte, 12)
)

// A Key seals and opens tokens.
type Key [32]byte

func (k *Key) aead(header []byte) cipher.AEAD {
	mac := hmac.New(sha256.New, k[:])
	mac.Write(header)
	block, _ := aes.NewCipher(mac.Sum(nil)) // fails only for a key of another size
	gcm, _ := cipher.NewGCM(block)
	return gcm
}

// Seal returns a token that opens until expiry, and only with that binding.
func (k *Key) Seal(payload, binding []byte, expiry time.Time) string {
	header := make([]byte, headerSize)
	header[0] = version
	rand.Read(header[1:])
	plain := append(binary.BigEndian.AppendUint64(nil, uint64(expiry.UnixMilli())), payload...)
	return encoding.EncodeToString(k.aead(header).Seal(header, nonce, plain, binding))
}

// Open returns a token's payload.
func (k *Key) Open(token string, binding []byte) ([]byte, error) {
	sealed, err := encoding.DecodeString(token)
	if err != nil || len(sealed) < headerSize {
		return nil, ErrInvalid
	}
	if sealed[0] > version {
		return nil, ErrNewer
	}
	plain, err := k.aead(sealed[:headerSize]).Open(nil, nonce, sealed[headerSize:], binding)
	if err != nil {
		return nil, ErrInvalid
	}
	if time.Now().UnixMilli() > int64(binary.BigEndian.Uint64(plain)) {
		return nil, ErrExpired
	}
	return plain[expirySize:], nil
}
