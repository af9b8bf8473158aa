//go:build amd64 || arm64

package explore

// prefetch starts to bring a bucket into the cache. A plain read would stall
// the work behind it.
//
//go:noescape
func prefetch(bucket *[bucketSize]uint64)
