// What all the other scripts use: building and patching elements, requests, and number formats.
'use strict';

const $ = id => document.getElementById(id);

// ui is all that the user has chosen. at is a replay's keyframe, or a report's side.
const ui = {tab: '', at: 0, selected: '', offset: 0, global: '', globalOffset: 0, finding: 0, flipped: new Set()};

// actions run on a click in an element with data-act, and get its data-arg.
const actions = {};

// h makes an element. Children that are strings become text nodes, so nothing is ever parsed as markup.
function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value !== false) element.setAttribute(key, value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

const present = children => children.flat(Infinity).filter(child => child || child === 0);
const act = (name, arg = '') => ({'data-act': name, 'data-arg': arg});

// show gives parent these children, and keeps the nodes that it can. Replacing them
// several times a second would lose clicks, focus, scrolling and selected text.
function show(parent, ...children) {
  patch(parent, h('div', null, children));
}

function patch(parent, model) {
  const wanted = [...model.childNodes], existing = [...parent.childNodes];
  wanted.forEach((node, i) => {
    const old = existing[i];
    if (!old) {
      parent.append(node);
    } else if (old.nodeName !== node.nodeName) {
      old.replaceWith(node);
    } else if (node.nodeType === Node.TEXT_NODE) {
      if (old.data !== node.data) old.data = node.data;
    } else {
      for (const {name} of [...old.attributes]) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const {name, value} of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      patch(old, node);
    }
  });
  for (const old of existing.slice(wanted.length)) old.remove();
}

// A Refusal is an error that the inspector sent, and Silence is no answer.
class Refusal extends Error {}
class Silence extends Error {}

async function request(query, method) {
  const silence = () => { throw new Silence(); };
  const response = await fetch('?' + new URLSearchParams(query), {method}).catch(silence);
  const text = await response.text().catch(silence);
  if (!response.ok) throw new Refusal(text.trim());
  return text;
}

const get = async (what, query) => JSON.parse(await request({get: what, at: ui.at, ...query}, 'GET'));

const count = n => n.toLocaleString('en-US');
const plural = (n, one, many = one + 's') => `${count(n)} ${n === 1 ? one : many}`;

function scaled(n, step, units) {
  let i = 0;
  for (; n >= step && i < units.length - 1; i++) n /= step;
  return `${n.toFixed(i === 0 || n >= 100 ? 0 : n >= 10 ? 1 : 2)} ${units[i]}`;
}

const bytes = n => scaled(n, 1024, ['B', 'KiB', 'MiB', 'GiB']);
const duration = ns => scaled(ns, 1000, ['ns', 'µs', 'ms', 's']);

const meter = (value, max) => h('progress', {value, max: max || 1});
const empty = text => h('p.empty', null, text);
const tile = (name, value, note) => h('div.tile', null, h('span', null, name), h('strong', null, value), h('small', null, note));

// grid makes a table. A heading that starts with # is of a column of numbers.
function grid(headings, rows) {
  const kind = i => headings[i].startsWith('#') ? '.number' : '';
  return h('table', null,
    h('thead', null, h('tr', null, headings.map((text, i) => h('th' + kind(i), null, text.replace('#', ''))))),
    h('tbody', null, rows.map(({cells, attributes}) => h('tr', attributes, cells.map((cell, i) => h('td' + kind(i), null, cell))))));
}

// pager shows which part of a list a page holds. Pages of large values are short.
function pager(action, page, one, many) {
  const shown = page.items?.length ?? 0, end = page.offset + shown, back = end < page.total ? shown : Math.max(shown, 50);
  const button = (text, label, offset, disabled) => h('button', {...act(action, offset), 'aria-label': label, disabled}, text);
  return [
    h('span.grow', null, plural(page.total, one, many)),
    page.total > shown && [
      h('span.dim', null, `${count(page.offset + 1)}–${count(end)}`),
      button('‹', 'Previous page', Math.max(page.offset - back, 0), page.offset === 0),
      button('›', 'Next page', end, end >= page.total),
    ],
  ];
}

// getPage moves back to the last page if the list has shrunk.
async function getPage(what, query, offset) {
  const page = await get(what, {...query, offset});
  return offset > 0 && offset >= page.total ? get(what, {...query, offset: Math.max(page.total - 50, 0)}) : page;
}
