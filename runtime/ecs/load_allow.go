package ecs

// Allows reports whether options let a load lose the data of that name, as a [Loss] spells it.
func Allows(options []LoadOption, name string) bool { return configureLoad(options).allows(name) }
