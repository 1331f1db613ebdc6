package avx2

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
)

const (
	loopLabel = "loop"
	nextLabel = "next"
)

// assemble returns the function and, if it has any, its constants.
func assemble(name string, p *form.Program) ([]ir.Section, error) {
	params := Params(p)
	fn := ir.NewFunction(name)
	fn.ISA = []string{"AVX2"}
	fn.SetSignature(signature(params))
	args := make([]operand.Op, 3+len(params))
	for i := range args {
		arg, err := fn.Signature.Params().At(i).Resolve()
		if err != nil {
			return nil, fmt.Errorf("placing the parameters of %s: %w", name, err)
		}
		args[i] = arg.Addr
	}

	// A first try shows how many registers the loop leaves for invariants.
	plan := newPlan(lower(p))
	unused := scratch - allocate(plan, newFrame(name, plan), 0).peak
	f := newFrame(name, plan)
	body := allocate(plan, f, min(unused, len(plan.invariants)))

	var c code
	c.emit("MOVQ", args[0], colsRegister)
	c.emit("MOVQ", args[1], rowRegister)
	c.emit("MOVQ", args[2], endRegister)
	for i, column := range f.columns {
		c.emit("MOVQ", pointerTo(column), baseRegisters[i])
	}
	if f.size > 0 { // Go aligns the stack to 8 bytes only
		c.emit("LEAQ", operand.NewStackAddr(vectorSize-1), frameRegister)
		c.emit("ANDQ", operand.I8(-vectorSize), frameRegister)
		fn.AllocLocal((f.size + 1) * vectorSize)
	} else {
		fn.Attributes = attr.NOSPLIT
	}
	body.placeInvariants(&c, params, args[3:])
	body.loop(&c)
	fn.Nodes = c.lines
	if f.pool.Size == 0 {
		return []ir.Section{fn}, nil
	}
	return []ir.Section{fn, f.pool}, nil
}

func signature(params []*form.Var) *gotypes.Signature {
	param := func(name string, t types.Type) *types.Var { return types.NewParam(token.NoPos, nil, name, t) }
	list := []*types.Var{param("cols", types.Typ[types.UnsafePointer]), param("lo", types.Typ[types.Int]), param("hi", types.Typ[types.Int])}
	for _, v := range params {
		list = append(list, param(v.Name, types.Universe.Lookup(v.Type.Name).Type()))
	}
	return gotypes.NewSignature(nil, types.NewSignatureType(nil, nil, nil, types.NewTuple(list...), nil, false))
}

// placeInvariants adds the code that fills the pinned registers, and the slots of the other uniforms.
func (a *allocator) placeInvariants(c *code, params []*form.Var, args []operand.Op) {
	for i, n := range a.invariants {
		if n.role == roleConstant {
			if i < a.pinned {
				c.emit(wholeVector, a.frame.home(n), ymm[i])
			}
			continue
		}
		broadcast := "VBROADCASTSS"
		if isWide(params[n.imm].Type) {
			broadcast = "VBROADCASTSD"
		}
		if i < a.pinned {
			c.emit(broadcast, args[n.imm], ymm[i])
		} else {
			c.emit(broadcast, args[n.imm], ymm[scratch])
			c.emit(wholeVector, ymm[scratch], a.frame.home(n))
		}
	}
}

func (a *allocator) loop(c *code) {
	c.emit("PCALIGN", operand.U8(32))
	c.label(loopLabel)
	ahead := a.prefetch(c)
	c.lines = append(c.lines, a.lines...)
	c.label(nextLabel)
	c.emit("ADDQ", operand.U8(Lanes), rowRegister)
	c.emit("CMPQ", rowRegister, endRegister)
	c.emit("JLT", operand.LabelRef(loopLabel))
	c.emit("VZEROUPPER")
	c.emit("RET")
	c.lines = slices.Concat(c.lines, ahead.lines, a.detours.lines)
}
