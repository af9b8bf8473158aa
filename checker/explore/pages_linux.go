package explore

import (
	"os"
	"syscall"
	"unsafe"
)

// useHugePages spares a large table a miss in the TLB on every look-up. It is
// only advice, so a refusal does not matter.
func useHugePages(memory []byte) {
	if len(memory) >= 2<<20 {
		skip := -int(uintptr(unsafe.Pointer(&memory[0]))) & (os.Getpagesize() - 1)
		_ = syscall.Madvise(memory[skip:], syscall.MADV_HUGEPAGE)
	}
}
