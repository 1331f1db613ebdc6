//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SQUARE leaves in out the squared differences of two columns, for the four rows from AX.
#define SQUARE(from, to, out) \
	MOVUPS (to)(AX*4), out  \
	MOVUPS (from)(AX*4), X3 \
	SUBPS  X3, out          \
	MULPS  out, out

// func skipSlow(from, to *vecs, i int, slow float32) int
TEXT ·skipSlow(SB), NOSPLIT, $0-40
	MOVQ   from+0(FP), AX
	MOVQ   vecs_x(AX), SI
	MOVQ   vecs_y(AX), DI
	MOVQ   vecs_z(AX), R8
	MOVQ   to+8(FP), AX
	MOVQ   vecs_x(AX), R9
	MOVQ   vecs_y(AX), R10
	MOVQ   vecs_z(AX), R11
	MOVQ   (vecs_x+8)(AX), CX
	SUBQ   $4, CX             // the last row that begins a whole vector
	MOVQ   i+16(FP), AX
	MOVSS  slow+24(FP), X4
	SHUFPS $0, X4, X4

loop:
	CMPQ     AX, CX
	JGT      done
	SQUARE(SI, R9, X0)
	SQUARE(DI, R10, X1)
	SQUARE(R8, R11, X2)
	ADDPS    X1, X0
	ADDPS    X2, X0
	CMPPS    X4, X0, $2 // at most, which is false for NaN
	MOVMSKPS X0, DX
	CMPL     DX, $15
	JNE      done
	ADDQ     $4, AX
	JMP      loop

done:
	MOVQ AX, ret+32(FP)
	RET
