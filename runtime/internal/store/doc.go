// Package store holds a world's state as untyped, pointer-free memory, laid out
// from a descriptor: tables of columns, handles, singletons, buffers and queues.
// It keeps what each system has seen, but runs none: package schedule does.
// It encodes, checks and decodes its state, which package snapshot frames.
//
// Package ecs is its face for users and package support its face for generated
// code. An unsafe.Pointer argument points at the Go type that ecsgen generates
// for the declaration in question, and is never kept.
package store
