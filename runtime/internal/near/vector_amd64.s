//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FOLD leaves in each lane of X the result of OP on all eight of Y.
#define FOLD(OP, Y, X) \
	VEXTRACTF128 $1, Y, X15; \
	OP X15, X, X; \
	VPERMILPS $0x4e, X, X15; \
	OP X15, X, X; \
	VPERMILPS $0xb1, X, X15; \
	OP X15, X, X

// With a NaN, VMINPS and VMAXPS give the operand that is written first here, so NaNs are passed over.
TEXT ·extentAVX2(SB), NOSPLIT, $0-32
	MOVQ values+0(FP), SI
	MOVQ n+8(FP), CX
	VBROADCASTSS least+16(FP), Y0
	VBROADCASTSS greatest+20(FP), Y1
	VMOVAPS Y0, Y2
	VMOVAPS Y1, Y3
loop:
	VMOVUPS (SI), Y4
	VMOVUPS 32(SI), Y5
	VMINPS Y0, Y4, Y0
	VMAXPS Y1, Y4, Y1
	VMINPS Y2, Y5, Y2
	VMAXPS Y3, Y5, Y3
	ADDQ $64, SI
	SUBQ $16, CX
	JG loop
	VMINPS Y2, Y0, Y0
	VMAXPS Y3, Y1, Y1
	FOLD(VMINPS, Y0, X0)
	FOLD(VMAXPS, Y1, X1)
	VMOVSS X0, lo+24(FP)
	VMOVSS X1, hi+28(FP)
	VZEROUPPER
	RET

// FOLD4 takes four groups, in Y0 to Y3 as pairs of unpacked halves, and leaves the result of OP on each in a lane of X.
#define FOLD4(OP, Y, X) \
	OP Y1, Y0, Y4; \
	OP Y3, Y2, Y5; \
	VUNPCKLPD Y5, Y4, Y; \
	VUNPCKHPD Y5, Y4, Y4; \
	OP Y4, Y, Y; \
	VEXTRACTF128 $1, Y, X4; \
	OP X4, X, X

TEXT ·groupExtentsAVX2(SB), NOSPLIT, $0-24
	MOVQ extents+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ groups+16(FP), CX
loop:
	VMOVUPS (SI), Y4
	VMOVUPS 64(SI), Y5
	VUNPCKLPS 32(SI), Y4, Y0
	VUNPCKHPS 32(SI), Y4, Y1
	VUNPCKLPS 96(SI), Y5, Y2
	VUNPCKHPS 96(SI), Y5, Y3
	FOLD4(VMINPS, Y6, X6)
	FOLD4(VMAXPS, Y7, X7)
	VUNPCKLPS X7, X6, X4
	VUNPCKHPS X7, X6, X5
	VMOVUPS X4, (DI)
	VMOVUPS X5, 16(DI)
	ADDQ $128, SI
	ADDQ $32, DI
	SUBQ $4, CX
	JG loop
	VZEROUPPER
	RET

// OFFSET is ruler.offset for eight values.
#define OFFSET(values, scale, base, Y) \
	VMULPS (values)(AX*4), scale, Y; \
	VSUBPS base, Y, Y

TEXT ·placeAVX2(SB), NOSPLIT, $0-52
	MOVQ cells+0(FP), DI
	MOVQ xs+8(FP), R8
	MOVQ ys+16(FP), R9
	MOVQ zs+24(FP), R10
	MOVQ n+32(FP), CX
	MOVQ rulers+40(FP), SI
	VBROADCASTSS ruler_scale(SI), Y6
	VBROADCASTSS ruler_base(SI), Y7
	VBROADCASTSS ruler_count(SI), Y8
	ADDQ $ruler__size, SI
	VBROADCASTSS ruler_scale(SI), Y9
	VBROADCASTSS ruler_base(SI), Y10
	VBROADCASTSS ruler_count(SI), Y11
	ADDQ $ruler__size, SI
	VBROADCASTSS ruler_scale(SI), Y12
	VBROADCASTSS ruler_base(SI), Y13
	VBROADCASTSS nowhere+48(FP), Y14
	XORQ AX, AX
loop:
	OFFSET(R8, Y6, Y7, Y0)
	OFFSET(R9, Y9, Y10, Y1)
	OFFSET(R10, Y12, Y13, Y2)
	VADDPS Y1, Y0, Y3
	VCMPPS $3, Y2, Y3, Y3 // unordered: the point is absent
	VCVTTPS2DQ Y0, Y0
	VCVTTPS2DQ Y1, Y1
	VCVTTPS2DQ Y2, Y2
	VPMULLD Y11, Y2, Y2
	VPADDD Y1, Y2, Y2
	VPMULLD Y8, Y2, Y2
	VPADDD Y0, Y2, Y2
	VBLENDVPS Y3, Y14, Y2, Y2
	VMOVDQU Y2, (DI)(AX*4)
	ADDQ $8, AX
	CMPQ AX, CX
	JL loop
	VZEROUPPER
	RET
