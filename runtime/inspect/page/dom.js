// What all the other scripts use: building and patching elements, requests, and number formats.
'use strict';

const $ = id => document.getElementById(id);

// ui is all that the user has chosen. address.js gives it the rest of its members. complaint says why the last action failed.
const ui = {flipped: new Set(), complaint: '', editor: null, step: NaN};

// actions run on a click in an element with data-act, and get its data-arg.
const actions = {};

// h makes an element. Children that are strings become text nodes, so nothing is ever parsed as markup.
function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = /^(svg|rect|path|title)$/.test(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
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

// A frozen process accepts a connection and never answers, so the page says so after patience, and starts anew after limit.
const patience = 2000, limit = 120000;

async function request(query, method) {
  const silence = () => { throw new Silence(); };
  const overdue = setTimeout(showTrouble, patience, 'not answering', 'No answer is coming. The process is frozen or very busy, so this may be out of date.');
  try {
    const response = await fetch('?' + new URLSearchParams(query), {method, signal: AbortSignal.timeout(limit)}).catch(silence);
    const text = await response.text().catch(silence);
    if (!response.ok) throw new Refusal(text.trim());
    return text;
  } finally {
    clearTimeout(overdue);
  }
}

const get = async (what, query) => JSON.parse(await request({get: what, tick: ui.tick, side: ui.side, ...query}, 'GET'));
const post = query => request(query, 'POST');

const sentence = text => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.');
const count = n => n.toLocaleString('en-US');
const plural = (n, one, many = one + 's') => `${count(n)} ${n === 1 ? one : many}`;

function scaled(n, step, units) {
  let i = 0;
  for (; n >= step && i < units.length - 1; i++) n /= step;
  return `${n.toFixed(i === 0 || n >= 100 ? 0 : n >= 10 ? 1 : 2)} ${units[i]}`;
}

const bytes = n => scaled(n, 1024, ['B', 'KiB', 'MiB', 'GiB']);
const duration = ns => scaled(ns, 1000, ['ns', 'µs', 'ms', 's']);

// meter draws a value, over the room that there is for it. Anything above 0 shows.
function meter(max, value, room = 0) {
  const bar = (kind, n) => h('rect.' + kind, {width: (n > 0 ? Math.max(100 * n / max, 0.8) : 0) + '%', height: '100%', rx: 3});
  return h('svg.meter', null, bar('room', room), bar('used', value));
}

const empty = text => h('p.empty', null, text);
const tile = (name, value, note) => h('div.tile', null, h('span', null, name), h('strong', null, value), h('small', null, note));

// grid makes a table. A heading that starts with #, as a text or as a list, is of a column of numbers.
function grid(headings, rows) {
  const kind = i => headings[i][0] === '#' ? '.number' : '';
  return h('table', null,
    h('thead', null, h('tr', null, headings.map((heading, i) => h('th' + kind(i), null, kind(i) ? heading.slice(1) : heading)))),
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
