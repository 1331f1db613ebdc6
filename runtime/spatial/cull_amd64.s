//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define LESS $0x11
#define LESS_OR_EQUAL $0x12

#define SPLAT(value, x, y) MOVL value, AX; VMOVD AX, x; VPBROADCASTD x, y
#define AHEAD(column) PREFETCHT1 (4*const_blockSize)(column)(CX*4)

// func keepAVX2(o *occupancy, kept *[blockSize]int32, b *block, stride, mask uint32) int
TEXT ·keepAVX2(SB), NOSPLIT, $8-40
	MOVQ o+0(FP), BX
	VBROADCASTSS occupancy_reach(BX), Y8
	VBROADCASTSS occupancy_perCell(BX), Y9
	VBROADCASTSS occupancy_floor(BX), Y10
	VBROADCASTSS occupancy_ceiling(BX), Y11
	MOVQ occupancy_bits(BX), BX
	SPLAT(stride+24(FP), X12, Y12)
	SPLAT(mask+28(FP), X13, Y13)
	SPLAT($0x4b400000, X14, Y14) // bitCellBias
	SPLAT($31, X15, Y15)

	MOVQ b+16(FP), AX
	MOVQ block_fromU(AX), R8
	MOVQ block_fromV(AX), R9
	MOVQ block_fromW(AX), R10
	MOVQ block_toU(AX), R11
	MOVQ block_toV(AX), R12
	MOVQ block_toW(AX), R13
	MOVQ block_radius(AX), SI
	MOVQ (block_radius+8)(AX), AX
	MOVQ AX, rows-8(SP)
	MOVQ kept+8(FP), DI
	LEAQ ·setBits(SB), DX
	XORL CX, CX

loop:
	// The next block's rows arrive while this one's are swept.
	AHEAD(R10); AHEAD(R13); AHEAD(SI)

	// Y6: the rows that pass neither below the floor nor above the ceiling.
	VMOVUPS (SI)(CX*4), Y7
	VMOVUPS (R10)(CX*4), Y1
	VMAXPS  (R13)(CX*4), Y1, Y2
	VMINPS  (R13)(CX*4), Y1, Y1
	VSUBPS  Y7, Y10, Y3
	VADDPS  Y7, Y11, Y4
	VCMPPS  LESS_OR_EQUAL, Y2, Y3, Y2
	VCMPPS  LESS_OR_EQUAL, Y4, Y1, Y1
	VANDPS  Y2, Y1, Y6
	VTESTPS Y6, Y6
	JEQ     next // rows that were fired together stay together, so this is well predicted
	AHEAD(R8); AHEAD(R9); AHEAD(R11); AHEAD(R12)

	// Y0, Y1: the sums of the ends. Y2: the squared length.
	VMOVUPS (R11)(CX*4), Y2
	VMOVUPS (R12)(CX*4), Y3
	VADDPS  (R8)(CX*4), Y2, Y0
	VADDPS  (R9)(CX*4), Y3, Y1
	VSUBPS  (R8)(CX*4), Y2, Y2
	VSUBPS  (R9)(CX*4), Y3, Y3
	VMULPS  Y2, Y2, Y2
	VMULPS  Y3, Y3, Y3
	VADDPS  Y3, Y2, Y2

	// Y0: the midpoint's bit, as the sign. The mask keeps any input inside the bitmap.
	VMULPS     Y9, Y0, Y0
	VMULPS     Y9, Y1, Y1
	VADDPS     Y14, Y0, Y0
	VADDPS     Y14, Y1, Y1
	VPMULLD    Y12, Y1, Y1
	VPADDD     Y0, Y1, Y1
	VPAND      Y13, Y1, Y1
	VPSRLD     $5, Y1, Y3
	VPAND      Y6, Y3, Y3 // the other rows read word 0, which is in cache
	VPCMPEQD   Y4, Y4, Y4
	VPXOR      Y0, Y0, Y0
	VPGATHERDD Y4, (BX)(Y3*4), Y0
	VPANDN     Y15, Y1, Y1
	VPSLLVD    Y1, Y0, Y0

	// Also keep what is too long, or has negative room.
	VSUBPS  Y7, Y8, Y3
	VADDPS  Y3, Y3, Y3
	VORPS   Y3, Y0, Y0
	VMULPS  Y3, Y3, Y3
	VCMPPS  LESS, Y2, Y3, Y3
	VORPS   Y3, Y0, Y0
	VANDPS  Y6, Y0, Y0

	// Write eight row numbers, the kept ones first, and advance past those.
	VMOVMSKPS    Y0, AX
	VPMOVZXBD    (DX)(AX*8), Y0
	VMOVD        CX, X1
	VPBROADCASTD X1, Y1
	VPADDD       Y1, Y0, Y0
	VMOVDQU      Y0, (DI)
	POPCNTL      AX, AX
	LEAQ         (DI)(AX*4), DI

next:
	ADDQ $8, CX
	CMPQ CX, rows-8(SP)
	JLT  loop

	SUBQ kept+8(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+32(FP)
	VZEROUPPER
	RET

// func overlappingAVX2(probes []probe, entries []entry, shapes []shape) uint32
TEXT ·overlappingAVX2(SB), NOSPLIT, $0-76
	MOVQ probes_base+0(FP), SI
	MOVQ entries_base+24(FP), DI
	XORL CX, CX
	MOVQ shapes_base+48(FP), R11
	XORL R13, R13

next:
	// A probe and an entry both begin with their bounds. The fourth lane is ignored.
	VMOVUPS bounds_lo(SI), X0
	VMOVUPS bounds_hi(SI), X1

	// One loop covers both runs: AX jumps from the end of the first, R8, to the start of the second, R9.
	MOVL    probe_runs(SI), AX
	MOVL    (probe_runs+4)(SI), R8
	MOVL    (probe_runs+8)(SI), R9
	MOVL    (probe_runs+12)(SI), DX
	ADDL    R8, DX
	SUBL    R9, DX
	SUBL    R8, R9
	XORL    R12, R12
	CMPL    AX, DX
	JCC     scanned

scan:
	LEAL      (AX)(R9*1), BX
	CMPL      AX, R8
	CMOVLCS   AX, BX
	SHLQ      $5, BX // entry__size
	VMOVUPS   bounds_lo(DI)(BX*1), X2
	VCMPPS    LESS_OR_EQUAL, X1, X2, X2
	VCMPPS    LESS_OR_EQUAL, bounds_hi(DI)(BX*1), X0, X3
	VANDPS    X2, X3, X2
	MOVL      entry_shape(DI)(BX*1), R10
	VMOVMSKPS X2, BX
	ANDL      $7, BX
	INCL      BX
	ORL       BX, R12 // 8 only if all three axes overlap

	// Fetch the shape of an entry that overlaps, for the sweep that will follow.
	SHRL       $3, BX
	IMULQ      BX, R10
	SHLQ       $6, R10 // shape__size
	PREFETCHT0 (R11)(R10*1)

	INCL      AX
	CMPL      AX, DX
	JCS       scan

scanned:
	SHRL  $3, R12
	SHLXL CX, R12, R12
	ORL   R12, R13
	ADDQ  $probe__size, SI
	INCL  CX
	CMPQ  CX, probes_len+8(FP)
	JLT   next

	MOVL R13, ret+72(FP)
	RET
