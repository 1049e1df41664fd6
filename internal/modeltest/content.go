package modeltest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
)

// decodeStrictly refuses unknown members, as both APIs do.
func decodeStrictly(data []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	return d.Decode(into)
}

// UnmarshalJSON reads a message of the chat completions API.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	wire := struct {
		*plain
		Content json.RawMessage
	}{plain: (*plain)(m)}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	if m.Role == "user" {
		return m.setContent(wire.Content, "text", "image_url")
	}
	return m.setContent(wire.Content, "text", "")
}

var imageURL = regexp.MustCompile(`^data:(image/(?:png|jpeg|gif|webp));base64,(.+)$`)

// setContent reads a string, or parts of the two types that the message may have.
func (m *Message) setContent(content json.RawMessage, textType, imageType string) error {
	if len(content) == 0 {
		return nil
	} else if content[0] != '[' {
		return json.Unmarshal(content, &m.Content)
	}
	var parts []struct {
		Type, Text string
		Image      json.RawMessage `json:"image_url"`
	}
	if err := json.Unmarshal(content, &parts); err != nil {
		return err
	}
	m.Content = new("")
	for _, part := range parts {
		if part.Type == textType {
			*m.Content += part.Text
			continue
		} else if part.Type != imageType || imageType == "" {
			return fmt.Errorf("a message of the role %s cannot have a part of type %q", m.Role, part.Type)
		}
		// One API has the URL in an object, and the other has it bare.
		var image struct{ URL string }
		var into any = &image.URL
		if imageType == "image_url" {
			into = &image
		}
		if err := json.Unmarshal(part.Image, into); err != nil {
			return err
		}
		match := imageURL.FindStringSubmatch(image.URL)
		if match == nil {
			return fmt.Errorf("%.40s is not the URL of a supported image", image.URL)
		}
		data, err := base64.StdEncoding.DecodeString(match[2])
		if err != nil || http.DetectContentType(data) != match[1] {
			return fmt.Errorf("an image is not valid %s", match[1])
		}
		m.Images = append(m.Images, data)
	}
	return nil
}
