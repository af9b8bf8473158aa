//go:build amd64 || arm64

package explore

// prefetch starts to bring buckets into the cache, each with the next, into
// which it may overflow. A plain read would stall the work behind it.
//
//go:noescape
func prefetch(buckets []*bucket)
