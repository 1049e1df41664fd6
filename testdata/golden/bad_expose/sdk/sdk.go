package sdk

type Query struct{ State, Sort string }

type Client struct{ Timeout int }

func (*Client) Get(id int) int { return id }

// Watch takes a function.
func (*Client) Watch(id int, changed func()) {}

// Pair has two results and no error.
func (*Client) Pair() (int, bool) { return 0, false }

// Skip has a parameter with no name.
func (*Client) Skip(int) {}

// Find takes a struct.
func (*Client) Find(q Query) {}

type key string

// Open takes a type that is not exported.
func (*Client) Open(k key) {}

func (*Client) close() {}

type Other struct{}

func (Other) Get() {}
