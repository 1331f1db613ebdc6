package spatial

// AddSpheres is [Index.AddSphere] for columns of equal length, and several times
// faster. It stops at the first row that it must refuse, and returns how many it added.
func (ix *Index) AddSpheres(ids []uint64, moves *Paths, layers []uint32) int {
	if n := moves.rows(); len(ids) != n || len(layers) != n {
		panic("spatial: the columns of AddSpheres differ in length; slice them all to the same rows")
	}
	return ix.addSpheres(ids, moves, layers)
}

func (ix *Index) addSpheresPortable(ids []uint64, moves *Paths, layers []uint32) int {
	for i, id := range ids {
		if move := moves.At(i, 0); !ix.AddSphere(Sphere{id, move.From, move.To, move.Radius, Layers(layers[i])}) {
			return i
		}
	}
	return len(ids)
}
