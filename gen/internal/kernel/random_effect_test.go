package kernel_test

import (
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (a *author) effect() action {
	who, prefix := self, ""
	if a.IntN(2) == 0 {
		who = a.expr(entityType, 1)
		prefix = who.text + ", "
	}
	queue := func(text, kind, name string, who *term, t *desc.Type, value term) action {
		return simple(text, func(m *machine) {
			e := wantedEffect{kind: kind, name: name, typ: t, value: value.eval(m)}
			if who != nil {
				e.entity = who.eval(m)
			}
			m.logs[m.row].effects = append(m.logs[m.row].effects, e)
		})
	}
	switch a.IntN(12) {
	case 0, 1:
		t := typeNamed(pick(a.Rand, system.Emit))
		event := a.literal(t, 1)
		return queue("emit("+event.text+")", "emit", t.Name, nil, t, event)
	case 2:
		body := a.literal(typeNamed("game.Body"), 1)
		whole := apply("%s", func(v ...[]uint64) []uint64 { return append(v[0], floatBits(f64, 7), 0) }, body)
		return queue("spawn(Grunt{Body: "+body.text+"})", "spawn", "game.Grunt", nil, typeNamed("game.GruntParts"), whole)
	case 3:
		id := a.expr(typeNamed("template"), 1)
		return queue("spawn("+id.text+")", "spawn template", "", nil, typeNamed("template"), id)
	case 4:
		return queue("despawn("+prefix+")", "despawn", "", &who, nil, who)
	case 5:
		t := typeNamed(pick(a.Rand, system.Add))
		value := a.literal(t, 1)
		return queue("add("+prefix+value.text+")", "add", t.Name, &who, t, value)
	case 6:
		return queue("remove("+prefix+"Marked)", "remove", "game.Marked", &who, nil, who)
	case 7:
		on := a.boolean(1)
		return queue("toggle("+prefix+"Cloak, "+on.text+")", "toggle", "game.Cloak", &who, boolType, on)
	case 8:
		on, shield := a.boolean(1), binding("game.Shield")
		return simple("toggle(Shield, "+on.text+")", func(m *machine) {
			m.after[shield.Column+len(shield.Record.Columns)][m.row] = byte(on.eval(m)[0] ^ 1)
		})
	default:
		return a.bufferWrite()
	}
}

// joins returns the operators that may join a t with what a singleton or buffer holds.
func joins(t *desc.Type) []string {
	switch {
	case t == boolType:
		return []string{"||", "&&"}
	case t == buttons:
		return []string{"|", "&", "^"}
	case isInteger(t):
		return []string{"+", "+", "min", "max", "|", "&", "^"}
	case isArithmetic(t):
		return []string{"+", "+", "min", "max"}
	default:
		return nil
	}
}

func (a *author) bufferWrite() action {
	var roots []root
	for _, b := range schema.Root.Buffers {
		roots = append(roots, bufferRoot(b, func(m *machine) [][]byte { return m.outside }))
	}
	t := a.anyType()
	target, ok := a.partOf(roots, t, 2)
	if !ok {
		return a.assignment()
	}
	return a.deferred(target, pick(a.Rand, append(joins(t), "", "")), false)
}

func (a *author) reduction() action {
	t := a.typeWhere(func(t *desc.Type) bool { return joins(t) != nil })
	target, ok := a.partOf([]root{plainRoot("Tally", regions[tally].typ, true, func(m *machine) []byte { return m.outside[tally] })}, t, 2)
	if !ok {
		return a.assignment()
	}
	// Each scalar is joined in one way.
	ops := joins(scalars(t, nil)[0].typ)
	op := ops[a.id%len(ops)]
	return a.deferred(target, op, op == "+")
}

// deferred writes to a singleton or a buffer. A sum of floats in a singleton is made a row at a time.
func (a *author) deferred(target place, op string, summed bool) action {
	value := a.expr(target.typ, 2)
	if op == "+" && a.IntN(3) == 0 {
		op = "-"
	}
	text := fmt.Sprintf("%s %s= %s", target.text, op, value.text)
	if slices.Contains([]string{"min", "max", "||", "&&"}, op) {
		text = target.text + " = " + operation(op, target.typ, target.term(), value).text
	} else if op == "" { // x = x + y would be x += y
		a.names++
		text = fmt.Sprintf("held%d := %s\n%s = held%[1]d", a.names, value.text, target.text)
	}
	return simple(text, func(m *machine) {
		to, log := target.scalars(m), &m.logs[m.row]
		for i, v := range value.eval(m) {
			switch s := to[i]; {
			case s.bytes == nil:
			case summed && s.typ.Kind == desc.KindFloat:
				log.terms[&s.bytes[0]] = calculate(op, s.typ, log.terms[&s.bytes[0]], v)
			case op == "":
				log.updates = append(log.updates, func() { s.set(v) })
			default:
				log.updates = append(log.updates, func() { s.set(calculate(op, s.typ, s.get(), v)) })
			}
		}
	})
}
