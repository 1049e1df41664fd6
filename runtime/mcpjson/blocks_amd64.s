//go:build !purego

#include "textflag.h"

// Throughout, SI reads and DI writes, and R8 and R9 are where each must stop.

// FILL sets each byte of x to c.
#define FILL(c, x) \
	MOVL   $(c*0x01010101), AX; \
	MOVQ   AX, x;               \
	PSHUFD $0, x, x

// SPECIALS prepares for SPECIAL.
#define SPECIALS \
	FILL(0x22, X4); \
	FILL(0x5c, X5); \
	FILL(0x1f, X6)

// SPECIAL sets a bit of AX for each quote, backslash or control in X0, which it
// destroys, and tests AX.
#define SPECIAL \
	MOVO     X0, X1; \
	MOVO     X0, X2; \
	PCMPEQB  X4, X1; \
	PCMPEQB  X5, X2; \
	PMAXUB   X6, X0; \
	PCMPEQB  X6, X0; \
	POR      X1, X2; \
	POR      X2, X0; \
	PMOVMSKB X0, AX; \
	TESTL    AX, AX

// BEGIN_COPY loads the arguments of a function that copies src to dst. X3 ORs
// what is read.
#define BEGIN_COPY \
	MOVQ dst_base+0(FP), DI;  \
	MOVQ dst_len+8(FP), R9;   \
	MOVQ src_base+24(FP), SI; \
	MOVQ src_len+32(FP), R8;  \
	ADDQ DI, R9;              \
	ADDQ SI, R8;              \
	PXOR X3, X3;              \
	SPECIALS

// COPY copies a block, and leaves it in X0.
#define COPY \
	MOVOU (SI), X0; \
	MOVOU X0, (DI); \
	POR   X0, X3

// NEED jumps to out unless there are n bytes from p to end.
#define NEED(n, p, end, out) \
	LEAQ n(p), DX; \
	CMPQ DX, end;  \
	JHI  out

// func escapeBlocks(dst, src []byte) (written, read int, seen uint64)
TEXT ·escapeBlocks(SB), NOSPLIT, $0-72
	BEGIN_COPY
	LEAQ ·escapes(SB), R10

block:
	NEED(48, DI, R9, done) // a block of escapes, and the copy after its last
	NEED(16, SI, R8, tail)
	COPY
	SPECIAL
	JNZ  escapes

next:
	ADDQ $16, SI
	ADDQ $16, DI
	JMP  block

escapes:
	NEED(32, SI, R8, first)

	// Each escape shifts the rest of the block by copying it again. The next
	// block's load then need not wait for this block's search.
each:
	BSFL    AX, CX
	MOVBLZX (SI)(CX*1), BX
	MOVBLZX (R10)(BX*1), BX
	TESTL   BX, BX
	JZ      stop
	MOVOU   1(SI)(CX*1), X0
	MOVB    $0x5c, (DI)(CX*1)
	MOVB    BX, 1(DI)(CX*1)
	MOVOU   X0, 2(DI)(CX*1)
	INCQ    DI
	LEAL    -1(AX), BX
	ANDL    BX, AX
	JNZ     each
	JMP     next

	// Near the end, that copy would read too far: start a block after the escape.
first:
	BSFL    AX, CX
	MOVBLZX (SI)(CX*1), BX
	MOVBLZX (R10)(BX*1), BX
	TESTL   BX, BX
	JZ      stop
	MOVB    $0x5c, (DI)(CX*1)
	MOVB    BX, 1(DI)(CX*1)
	LEAQ    1(SI)(CX*1), SI
	LEAQ    2(DI)(CX*1), DI
	JMP     block

	// The last sixteen bytes overlap what is written. If they have no escape,
	// that part is the same in dst.
tail:
	CMPQ  src_len+32(FP), $16
	JLT   done
	MOVOU -16(R8), X0
	MOVO  X0, X7
	SPECIAL
	JNZ   done
	POR   X7, X3
	MOVQ  R8, CX
	SUBQ  SI, CX
	MOVOU X7, -16(DI)(CX*1)

stop:
	ADDQ CX, SI
	ADDQ CX, DI

done:
	SUBQ     dst_base+0(FP), DI
	SUBQ     src_base+24(FP), SI
	PMOVMSKB X3, AX
	NEGQ     AX
	MOVQ     DI, written+48(FP)
	MOVQ     SI, read+56(FP)
	MOVQ     AX, seen+64(FP)
	RET

// func unescapeBlocks(dst, src []byte) (written, read int, seen uint64)
TEXT ·unescapeBlocks(SB), NOSPLIT, $0-72
	BEGIN_COPY
	LEAQ ·unescaped(SB), R10

block:
	NEED(16, DI, R9, done)
	NEED(17, SI, R8, done) // the letter after a backslash that ends the block
	COPY
	SPECIAL
	JNZ  special
	ADDQ $16, SI
	ADDQ $16, DI
	JMP  block

special:
	BSFL    AX, CX
	ADDQ    CX, SI
	ADDQ    CX, DI
	CMPB    (SI), $0x5c
	JNE     done
	MOVBLZX 1(SI), BX
	MOVBLZX (R10)(BX*1), BX
	TESTL   BX, BX
	JZ      done
	MOVB    BX, (DI)
	ADDQ    $2, SI
	INCQ    DI
	JMP     block

done:
	SUBQ     dst_base+0(FP), DI
	SUBQ     src_base+24(FP), SI
	PMOVMSKB X3, AX
	NEGQ     AX
	MOVQ     DI, written+48(FP)
	MOVQ     SI, read+56(FP)
	MOVQ     AX, seen+64(FP)
	RET

// func skipBlocks(src []byte) int
TEXT ·skipBlocks(SB), NOSPLIT, $0-32
	MOVQ src_base+0(FP), SI
	MOVQ src_len+8(FP), R8
	ADDQ SI, R8
	LEAQ ·unescaped(SB), R10
	SPECIALS
	FILL(0x6e, X7)

block:
	NEED(17, SI, R8, done)
	MOVOU (SI), X0
	SPECIAL
	JNZ   special
	ADDQ  $16, SI
	JMP   block

special:
	// JSON within a string has several escapes to a block. If \" and \n account
	// for every special byte, no backslash is itself escaped, and all pass at once.
	MOVOU    (SI), X0
	MOVOU    1(SI), X1
	MOVO     X1, X2
	PCMPEQB  X5, X0
	PCMPEQB  X4, X1
	PCMPEQB  X7, X2
	POR      X1, X2
	PAND     X0, X1
	PAND     X0, X2
	PMOVMSKB X1, BX // backslashes before a quote
	PMOVMSKB X2, DX // and those before either
	ADDL     BX, BX
	ORL      DX, BX
	CMPW     AX, BX
	JNE      single
	SHRL     $15, DX // the last escape may end past the block
	LEAQ     16(SI)(DX*1), SI
	JMP      block

single:
	BSFL    AX, CX
	ADDQ    CX, SI
	CMPB    (SI), $0x5c
	JNE     done
	MOVBLZX 1(SI), BX
	CMPB    (R10)(BX*1), $0
	JEQ     done
	ADDQ    $2, SI
	JMP     block

done:
	SUBQ src_base+0(FP), SI
	MOVQ SI, ret+24(FP)
	RET

// func narrowBlocks(text []byte) int
TEXT ·narrowBlocks(SB), NOSPLIT, $0-32
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), R8
	ADDQ SI, R8
	FILL(0x20, X4)
	FILL(0x1e, X5)
	FILL(0x40, X6)
	XORL CX, CX // 1 if the block's first byte must continue a sequence

block:
	NEED(16, SI, R8, done)
	MOVOU    (SI), X0
	PMOVMSKB X0, AX   // bytes from 0x80
	MOVO     X0, X1
	PAND     X6, X1
	PCMPEQB  X6, X1
	PMOVMSKB X1, BX
	ANDL     AX, BX   // of those, the ones that lead a sequence
	XORL     BX, AX   // and the ones that continue it
	MOVO     X0, X1
	PAND     X4, X0
	PAND     X5, X1
	PCMPGTB  X0, X1   // a lead of two bytes that is not overlong has bits 0x1e and not 0x20
	PMOVMSKB X1, DX
	NOTL     DX
	TESTL    BX, DX
	JNZ      done
	LEAL     (CX)(BX*2), BX
	CMPW     AX, BX
	JNE      done
	SHRL     $16, BX
	MOVL     BX, CX
	ADDQ     $16, SI
	JMP      block

done:
	SUBQ text_base+0(FP), SI
	SUBQ CX, SI
	MOVQ SI, ret+24(FP)
	RET
