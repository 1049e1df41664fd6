// The feed.
const feed = new WebSocket("wss://live.example:8443/feed");
picture.src = "https://pictures.example/a.png";
declared.src = "https://cdn.example.com/a.png";
