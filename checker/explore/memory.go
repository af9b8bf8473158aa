package explore

import (
	"math"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// machineMemory is the bytes of the container, or else of the machine.
var machineMemory = sync.OnceValue(func() int64 {
	total, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return 4 << 30
	}
	return int64(min(total, math.MaxInt))
})

// defaultMemory leaves room for the garbage of a model that allocates, which
// the collector lets grow as large as the search.
func defaultMemory() int64 { return machineMemory() / 3 }

// machineIsFull sees what the search's own account cannot, such as a model
// that keeps a growing table on the side.
func machineIsFull() bool {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()) > machineMemory()/8*7
}
