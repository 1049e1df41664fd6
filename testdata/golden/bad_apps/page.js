// The feed.
const feed = new WebSocket("wss://live.example:8443/feed");
