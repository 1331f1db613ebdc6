// The tabs of tables and of the network.
'use strict';

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const most = (items, of) => items.reduce((max, item) => Math.max(max, of(item)), 0);

function showTables({world}) {
  const reserved = t => t.capacity * t.rowSize;
  const tables = [...world.tables ?? []].sort((a, b) => reserved(b) - reserved(a)), largest = most(tables, reserved);
  show($('tables'),
    h('div.tiles', null,
      tile('all state', bytes(sum(world.memory, u => u.used)), `of ${bytes(sum(world.memory, u => u.reserved))} reserved`),
      world.memory.map(u => tile(u.name, bytes(u.used), `of ${bytes(u.reserved)} reserved`))),
    grid(['Table', '#Entities', '#Capacity', '#Row', '#Used', '#Reserved', 'Used, of reserved'], tables.map(t => ({
      attributes: act('search', t.name),
      cells: [
        h('button.link', null, swatch(t.name), t.fragments.join(', ') || 'no fragments'), count(t.rows), count(t.capacity),
        bytes(t.rowSize), bytes(t.rows * t.rowSize), bytes(reserved(t)), meter(largest, t.rows * t.rowSize, reserved(t)),
      ],
    }))),
    h('p.dim', null, `Schema ${world.fingerprint}, seed ${world.seed}, ${world.tickRate} ticks a second.`));
}

// counters holds the last few samples of each total, by card and name.
const counters = new Map();

function rateOf(key, value) {
  const now = performance.now();
  const samples = [...(counters.get(key) ?? []).filter(s => now - s.at < 3000 && s.value <= value), {at: now, value}];
  counters.set(key, samples);
  return now - samples[0].at > 200 ? (value - samples[0].value) * 1000 / (now - samples[0].at) : null;
}

function figureRow(card, figure) {
  const format = figure.name.startsWith('bytes') ? bytes : n => count(Math.round(n));
  const rate = figure.counter ? rateOf(card.name + '\n' + figure.name, Number(figure.text)) : null;
  return h('tr', null,
    h('td.dim', null, figure.name),
    h('td.number', null, figure.counter ? format(Number(figure.text)) : figure.text),
    h('td.number.dim', null, rate !== null && format(rate) + '/s'));
}

function showNetwork({game}) {
  show($('network'), h('div.cards', null, game.network.map(card => h('div.tile', null,
    h('h2', null, card.name),
    h('table', null, h('tbody', null, card.figures.map(figure => figureRow(card, figure))))))));
}
