package wiretest

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"

	"golang.org/x/net/dns/dnsmessage"
)

// Resolver returns a resolver that gives these addresses for every name, from a DNS server in memory.
func Resolver(addresses ...string) *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go answer(far, addresses)
		return near, nil
	}}
}

// answer serves one query as over TCP. A failure shows as a failed look-up.
func answer(conn net.Conn, addresses []string) {
	defer conn.Close()
	var size uint16
	if binary.Read(conn, binary.BigEndian, &size) != nil {
		return
	}
	var message dnsmessage.Message
	query := make([]byte, size)
	if _, err := io.ReadFull(conn, query); err != nil || message.Unpack(query) != nil {
		return
	}
	question := message.Questions[0]
	message.Response, message.Authoritative = true, true
	for _, address := range addresses {
		record := dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}}
		switch ip := netip.MustParseAddr(address); {
		case ip.Is4() && question.Type == dnsmessage.TypeA:
			record.Body = &dnsmessage.AResource{A: ip.As4()}
		case ip.Is6() && question.Type == dnsmessage.TypeAAAA:
			record.Body = &dnsmessage.AAAAResource{AAAA: ip.As16()}
		default:
			continue
		}
		message.Answers = append(message.Answers, record)
	}
	if packed, err := message.Pack(); err == nil {
		_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...))
	}
}
