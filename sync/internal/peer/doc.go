// Package peer is the part of a session that every network model shares: seats, readiness,
// commands and their quotas, the clock and its pace, sampling, events and the recording.
//
//	lockstep.Session, replicate.Session    what a frame's inputs are, and what clients are sent
//	              │ embed Controls, and implement HostModel and ClientModel
//	            Peer ── Host (roster, command queues, guests) or Client
//	              │
//	            gate    handshake, tokens, limits, pings, messages of any size
//	              │
//	          transport
//
// A model's Update calls [Peer.BeginUpdate], receives through [Host.Receive] or [Client.Receive],
// runs its ticks, and on a host ends with [Host.Flush]. A host fills in each frame's inputs,
// and [Host.Compose] adds the changes of seats and the commands.
//
// These messages are reliable, and each has a struct of package messages. Kinds from [FirstKind] up are a model's.
//
//	Ready      client to host  whether the player wants to start
//	Command    client to host  a command, and the earliest tick for it
//	Rejection  host to client  a command that was not approved
//	Settled    host to client  how much of the player's commands no longer waits
//	Pace       host to client  the speed, the pause and lockstep's input delay
package peer
