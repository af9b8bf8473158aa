#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVD bucket+0(FP), R0
	PRFM (R0), PLDL1KEEP
	RET
