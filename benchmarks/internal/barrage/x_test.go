package barrage
import ("testing";"github.com/ecsgen/ecsgen/runtime/ecs")
func TestX(t *testing.T){ w,s:=New(Scene{Shells:100000}); h:=ecs.NewHistory(w.World)
 for range 3 { b:=h.Bytes(); s.Step(); h.Save(); t.Log(h.Bytes()-b, len(w.Projectile.DiedEvents())) }
 for _,tb:=range w.Dynamic().Tables(){ if tb.Len>0 { n:=""; for _,f:=range tb.Fragments {n+=" "+f.Name}; t.Log(tb.Len,tb.RowSize,n)} }
}
