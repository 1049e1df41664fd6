package mcpagent

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// maxImages limits the images of one result or prompt.
const maxImages = 20

// imageTypes are those that models' APIs accept.
var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// An imageBudget takes the images of one result or prompt, within the limits.
type imageBudget struct{ bytes, count int }

func (o *Options) imageBudget() *imageBudget {
	if !o.Images {
		return new(imageBudget)
	}
	return &imageBudget{bytes: o.MaxImageBytes, count: maxImages}
}

// take returns a block as text. If it is an image that the model can be sent, take
// appends it to images, and the text only marks its place.
func (b *imageBudget) take(c mcp.Content, images *[]mcp.Content) string {
	var data []byte
	if c.Type == mcp.ContentImage {
		data = c.Data
	} else if c.Type == mcp.ContentResource && strings.HasPrefix(c.Resource.MIMEType, "image/") {
		data = c.Resource.Blob
	}
	// A wrong label would have the whole request refused, so the bytes decide.
	mimeType := http.DetectContentType(data)
	if b.count == 0 || len(data) > b.bytes || !slices.Contains(imageTypes, mimeType) {
		return contentText(c)
	}
	b.count--
	b.bytes -= len(data)
	*images = append(*images, mcp.Image(data, mimeType))
	text := fmt.Sprintf("[image %d: %s, %d bytes]", len(*images), mimeType, len(data))
	if c.Type == mcp.ContentResource {
		return resourceBlock(c.Resource.URI, text)
	}
	return text
}

func imageBytes(images []mcp.Content) (n int) {
	for _, image := range images {
		n += len(image.Data)
	}
	return n
}
