package server

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/session"
)

// Every label's values are from a fixed list. None is a client's text, or names a match or a player.
type metrics struct {
	registry                       *prometheus.Registry
	matches, connections, draining prometheus.Gauge
	outcomes, refusals, events     *prometheus.CounterVec
	sent, received                 prometheus.Counter
	updates, roundTrips            prometheus.Histogram
}

var refusalLabels = map[string]string{
	reason.Stopping: "stopping", reason.Full: "full", reason.Unallocated: "unallocated", reason.Over: "over",
	reason.BadTicket: "bad_ticket", reason.ExpiredTicket: "expired_ticket", reason.OtherTicket: "other_ticket",
	reason.BadName: "bad_name", reason.BadHello: "bad_hello",
}

// Registry returns what [Config.Metrics] serves. A game may add its own metrics, or serve it elsewhere.
func (s *Server) Registry() *prometheus.Registry { return s.metrics.registry }

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(prometheus.WrapRegistererWithPrefix("ecsgen_", registry))
	gauge := func(name, help string) prometheus.Gauge {
		return factory.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	counters := func(name, label, help string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	}
	histogram := func(name string, least float64, buckets int, help string) prometheus.Histogram {
		return factory.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(least, 2, buckets)})
	}
	traffic := counters("message_bytes_total", "direction", "Bytes of the matches' messages, without the transports' headers.")
	m := &metrics{
		registry:    registry,
		matches:     gauge("matches", "Matches that are open."),
		connections: gauge("connections", "Clients that are connected."),
		draining:    gauge("draining", "1 once the server has begun to stop."),
		outcomes:    counters("matches_closed_total", "outcome", "Matches that have been closed."),
		refusals:    counters("turned_away_total", "reason", "Clients that were refused before they reached a match."),
		events:      counters("session_events_total", "kind", "Events of the matches' sessions."),
		sent:        traffic.WithLabelValues("sent"),
		received:    traffic.WithLabelValues("received"),
		updates:     histogram("update_seconds", 0.000125, 13, "The time that one update of one match took."),
		roundTrips:  histogram("round_trip_seconds", 0.005, 9, "Each match's longest round trip, once a second."),
	}
	// A counter that begins at 1 shows no increase.
	for _, o := range outcomes {
		m.outcomes.WithLabelValues(o.label)
	}
	for _, label := range refusalLabels {
		m.refusals.WithLabelValues(label)
	}
	for kind := session.Started; kind <= session.Unverified; kind++ {
		m.events.WithLabelValues(kind.String())
	}
	return m
}
