//go:build !purego

#include "textflag.h"

// func streamLines(dst, src *byte, n, stride int)
TEXT ·streamLines(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ stride+24(FP), DX

line:
	PREFETCHT0 1024(SI)
	VMOVDQU    (SI), Y0
	VMOVDQU    32(SI), Y1
	VMOVNTDQ   Y0, (DI)
	VMOVNTDQ   Y1, 32(DI)
	ADDQ       DX, SI
	ADDQ       $64, DI
	SUBQ       $64, CX
	JNZ        line

	// These stores are not ordered with others until a fence.
	SFENCE
	VZEROUPPER
	RET
