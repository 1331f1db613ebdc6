// Values as trees and as single lines, and the tab of singletons, events, buffers and assets.
'use strict';

// The game's own fragments are sent without their module.
const isImported = name => name.includes('.');
const localName = name => name.slice(name.indexOf('.') + 1);

const isVector = node => /^(i?vec[23]|quat)$/.test(node.type);

// line spells a node briefly, and stops soon after room characters. It marks what it leaves out, and never cuts a number.
function line(node, room = 140) {
  const most = Math.max(room, 24);
  if (node.text) return node.text.startsWith('"') && node.text.length > most + 2 ? node.text.slice(0, most) + '…"' : node.text;
  const parts = [];
  for (const part of node.parts ?? []) {
    if (room <= 0) {
      parts.push('…');
      break;
    }
    parts.push((node.list || isVector(node) ? '' : part.name + ' ') + line(part, room));
    room -= parts.at(-1).length + 2;
  }
  const [open, close] = node.list ? '[]' : isVector(node) ? '()' : '{}';
  return open + parts.join(', ') + close;
}

const entityLink = id => h('button.link', act('select', id), id);

function leaf(node) {
  if (node.link) return entityLink(node.text);
  const kind = node.text.startsWith('"') ? 'string' : /^(NaN|[+-]Inf)$/.test(node.text) ? 'bad' : /^-?\d/.test(node.text) ? 'digits' : 'word';
  return [h('span.' + kind, null, node.text), node.dead && h('span.badge.bad', null, 'dead')];
}

const maxParts = 1000;

// tree returns a node's rows. path names it across refreshes, for what the user has folded. edit.js explains owner.
function tree(node, path, owner) {
  const parts = node.parts ?? [];
  if (parts.length === 0) {
    const value = h('span.value', null, node.text ? leaf(node) : line(node));
    return h('div.field', {title: node.type}, h('span.name', null, node.name), editable(value, node, owner, path));
  }
  const open = (node.list ? parts.length <= 4 : !isVector(node)) !== ui.flipped.has(path);
  return [
    h('div.field', {title: node.type},
      h('button.name.fold', {...act('fold', path), 'aria-expanded': String(open)}, node.name),
      h(open ? 'span.value.dim' : 'span.value.digits', null, open ? node.list && plural(parts.length, 'item') : line(node))),
    open && h('div.parts', null, branches(parts, path, owner)),
  ];
}

function branches(parts, path, owner) {
  const more = path + '\nall', shown = ui.flipped.has(more) ? parts : parts.slice(0, maxParts);
  return [
    shown.map(part => tree(part, path + '\n' + part.name, owner)),
    shown.length < parts.length && h('button.link', act('fold', more), `show all ${count(parts.length)}`),
  ];
}

actions.fold = path => ui.flipped.delete(path) || ui.flipped.add(path);

function fragmentCard(node, owner) {
  return h('div.fragment', null,
    h('h3', null, node.name, node.toggle && toggleBadge(node, owner)),
    branches(node.parts ?? [], node.name, owner));
}

actions.global = name => Object.assign(ui, {global: name, index: 0});
actions.globalPage = offset => ui.index = Number(offset);

async function showGlobals(status) {
  const {world, file} = status, globals = world.globals ?? [];
  if (globals.length === 0) return show($('globals'), empty('This schema has no singletons, events, buffers or assets.'));
  const chosen = globals.find(g => g.name === ui.global) ?? globals.find(g => g.name.startsWith(world.module + '.')) ?? globals[0];
  const page = await getPage('values', {name: chosen.name}, ui.index), items = page.items ?? [];
  const single = chosen.class === 'singleton', owner = mayEdit(status) && (single || chosen.class === 'buffer') ? '' : null;
  show($('globals'),
    h('div.panel.scroll', null, grid(['Name', 'Kind', '#Values'], globals.map(g => ({
      attributes: {...act('global', g.name), class: g === chosen && 'chosen'},
      cells: [h('button.link', null, g.name), g.class, count(g.len)],
    })))),
    h('div.panel', null,
      h('div.bar', null, h('h2', null, chosen.name),
        !single && pager('globalPage', page, ...chosen.class === 'event' ? ['event in the last tick', 'events in the last tick'] : ['value'])),
      h('div.scroll.fragment', null,
        branches(single ? items[0].parts ?? [] : items, chosen.name, owner),
        file && chosen.class === 'asset' && page.total === 0 && empty('This file holds none of it. Only a replay carries its assets.'))));
}
