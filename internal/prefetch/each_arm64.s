#include "textflag.h"

TEXT ·each(SB), NOSPLIT, $0-32
	MOVD pointers+0(FP), R0
	MOVD n+8(FP), R1
	MOVD first+16(FP), R2
	MOVD second+24(FP), R3

next:
	MOVD.P 8(R0), R4
	ADD    R2, R4, R5
	PRFM   (R5), PLDL1KEEP
	ADD    R3, R4, R5
	PRFM   (R5), PLDL1KEEP
	SUBS   $1, R1
	BNE    next
	RET
