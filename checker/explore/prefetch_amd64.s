#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ buckets_base+0(FP), AX
	MOVQ buckets_len+8(FP), CX
	JMP  test

next:
	MOVQ       (AX), BX
	PREFETCHT0 (BX)
	PREFETCHT0 64(BX)
	ADDQ       $8, AX

test:
	SUBQ $1, CX
	JGE  next
	RET
