# To remake client.go:
# go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config config.yaml openapi.yaml
package: api
output: client.go
generate:
  models: true
  client: true
