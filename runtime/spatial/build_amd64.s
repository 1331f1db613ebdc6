//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define LESS_OR_EQUAL $0x12

#define SPLAT(value, x) MOVL value, AX; VMOVD AX, x; VPBROADCASTD x, x
#define ROW(x, y, z, v) VMOVSS (x)(CX*4), v; VINSERTPS $0x10, (y)(CX*4), v, v; VINSERTPS $0x20, (z)(CX*4), v, v

// func fillSpheresAVX2(shapes *shape, all *bounds, ids []uint64, moves *Paths, layers *uint32) int
TEXT ·fillSpheresAVX2(SB), NOSPLIT, $0-64
	SPLAT($0x3f000000, X8)  // 0.5
	SPLAT($0x7fffffff, X9)  // all but the sign
	SPLAT($0x35800000, X10) // padding
	SPLAT($0x3089705f, X11) // minHalfSize
	SPLAT($0x5d5e0b6b, X12) // worldLimit
	VPXOR X13, X13, X13

	MOVQ moves+40(FP), AX
	MOVQ Paths_FromX(AX), R8
	MOVQ Paths_FromY(AX), R9
	MOVQ Paths_FromZ(AX), R10
	MOVQ Paths_ToX(AX), R11
	MOVQ Paths_ToY(AX), R12
	MOVQ Paths_ToZ(AX), R13
	MOVQ Paths_Radius(AX), BX
	MOVQ shapes+0(FP), DI
	MOVQ all+8(FP), SI
	MOVQ ids_base+16(FP), DX
	MOVQ layers+48(FP), R14
	XORL CX, CX

loop:
	// The lanes are the axes. X3: the middle. X4: the half size. X5: the magnitude.
	ROW(R8, R9, R10, X0)
	ROW(R11, R12, R13, X1)
	VBROADCASTSS (BX)(CX*4), X2
	VADDPS       X0, X1, X3
	VMULPS       X8, X3, X3
	VSUBPS       X3, X1, X4
	VANDPS       X9, X4, X4
	VADDPS       X2, X4, X4
	VANDPS       X9, X3, X5
	VADDPS       X4, X5, X5

	VCMPPS    LESS_OR_EQUAL, X12, X5, X6
	VCMPPS    LESS_OR_EQUAL, X2, X13, X7
	VANDPS    X6, X7, X6
	VMOVMSKPS X6, AX
	CMPL      AX, $15
	JNE       done

	VMULPS     X10, X5, X5
	VADDPS     X11, X5, X5
	VADDPS     X5, X4, X4
	VSUBPS     X4, X3, X5
	VADDPS     X4, X3, X3
	VMOVUPS    X5, bounds_lo(SI)
	VMOVQ      X3, bounds_hi(SI)
	VEXTRACTPS $2, X3, (bounds_hi+8)(SI)

	// Each store runs into the next field, and the last zeroes all that follows the layers.
	MOVQ      (DX)(CX*8), AX
	MOVQ      AX, shape_id(DI)
	VMOVUPS   X0, shape_from(DI)
	VMOVUPS   X1, shape_to(DI)
	VINSERTPS $0x37, X2, X2, X2
	VMOVUPS   X2, shape_half(DI)
	VMOVSS    (R14)(CX*4), X0
	VMOVUPS   X0, shape_layers(DI)

	ADDQ $shape__size, DI
	ADDQ $bounds__size, SI
	INCQ CX
	CMPQ CX, ids_len+24(FP)
	JLT  loop

done:
	MOVQ CX, ret+56(FP)
	RET

// func markSmallAVX2(o *occupancy, all []bounds, u, v, w int, margin float32, stride, mask uint32) int
TEXT ·markSmallAVX2(SB), NOSPLIT, $0-80
	MOVQ         o+0(FP), AX
	VBROADCASTSS occupancy_perCell(AX), X8
	VMOVSS       occupancy_floor(AX), X6
	VMOVSS       occupancy_ceiling(AX), X7
	MOVQ         occupancy_bits(AX), DI
	VBROADCASTSS margin+56(FP), X9
	VPXOR        X0, X0, X0
	VSUBPS       X9, X0, X0
	VBLENDPS     $3, X0, X9, X9
	SPLAT($0x4b400000, X10) // bitCellBias
	SPLAT($0x4b200000, X11) // the lowest cell
	SPLAT($0xffc00000, X12) // the bits that no cell above it has

	MOVQ all_base+8(FP), SI
	MOVQ u+32(FP), R8
	MOVQ v+40(FP), R9
	MOVQ w+48(FP), R10
	MOVL stride+60(FP), R11
	MOVL mask+64(FP), R12
	XORL R13, R13

loop:
	// The lanes are the left, low, right and high cell.
	VMOVSS    bounds_lo(SI)(R8*4), X0
	VINSERTPS $0x10, bounds_lo(SI)(R9*4), X0, X0
	VINSERTPS $0x20, bounds_hi(SI)(R8*4), X0, X0
	VINSERTPS $0x30, bounds_hi(SI)(R9*4), X0, X0
	VADDPS    X9, X0, X0
	VADDPS    X0, X0, X0
	VMULPS    X8, X0, X0
	VADDPS    X10, X0, X0
	VPSUBD    X11, X0, X1
	VPTEST    X12, X1
	JNE       done

	// CX and DX: one less than the columns and the rows.
	VMOVQ   X0, AX
	VPEXTRQ $1, X0, DX
	SUBQ    AX, DX
	MOVL    DX, CX
	SHRQ    $32, DX
	CMPL    CX, $const_bitsPerWrite
	JCC     done
	CMPL    DX, $const_smallRows
	JCC     done

	VMINSS bounds_lo(SI)(R10*4), X6, X6
	VMAXSS bounds_hi(SI)(R10*4), X7, X7

	// AX: the slot. R14: a row's bits.
	MOVQ  AX, BX
	SHRQ  $32, BX
	IMULL R11, BX
	ADDL  BX, AX
	MOVL  $2, R14
	SHLQ  CX, R14
	DECQ  R14

row:
	ANDL  R12, AX
	MOVL  AX, CX
	ANDL  $7, CX
	SHLXQ CX, R14, CX
	MOVL  AX, BX
	SHRL  $3, BX
	ORQ   CX, (DI)(BX*1)
	ADDL  R11, AX
	DECL  DX
	JGE   row

	ADDQ $bounds__size, SI
	INCQ R13
	CMPQ R13, all_len+16(FP)
	JLT  loop

done:
	MOVQ   o+0(FP), AX
	VMOVSS X6, occupancy_floor(AX)
	VMOVSS X7, occupancy_ceiling(AX)
	MOVQ   R13, ret+72(FP)
	RET
