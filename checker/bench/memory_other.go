//go:build !unix

package main

import "os"

// peakMemory is not kept for a process that has ended.
func peakMemory(*os.ProcessState) int64 { return 0 }
