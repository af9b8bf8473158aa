//go:build !linux

package explore

func useHugePages([]byte) {}
