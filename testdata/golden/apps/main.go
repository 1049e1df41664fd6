// Views in the server's package and in a library, in each form of value.
//
//mcp:server name="Weather maps" include=./charts
package main

import _ "embed"

// Forecast returns tomorrow's weather.
//
//mcp:tool readonly app=map meta=`{"com.example/team": "maps"}`
func Forecast(city string) string { return "Rain in " + city + "." }

// Pan moves the map.
//
//mcp:tool visibility=app
func Pan() {}

// Share sends the map to a friend.
//
//mcp:tool app=map visibility=model
func Share() {}

// A map of the weather.
//
//mcp:app name=map title="Weather map" border=false permissions=geolocation,clipboardWrite domain=maps.example.com
//mcp:app connect=https://api.example.com,wss://*.example.com resources=https://cdn.example.com:8443
//mcp:app frames=https://video.example.com base=https://cdn.example.com meta=`{"ui": {"preferredDisplayMode": "inline"}}`
//go:embed map.html
var mapView []byte
