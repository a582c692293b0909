#include "textflag.h"

TEXT ·each(SB), NOSPLIT, $0-32
	MOVQ pointers+0(FP), SI
	MOVQ n+8(FP), CX
	MOVQ first+16(FP), BX
	MOVQ second+24(FP), DX

next:
	MOVQ       (SI), AX
	PREFETCHT0 (AX)(BX*1)
	PREFETCHT0 (AX)(DX*1)
	ADDQ       $8, SI
	DECQ       CX
	JNZ        next
	RET
