// The map. The inspector sends the dots of the part in view, and they are redrawn here while it moves.
'use strict';

// ui.camera has the centre, and pixels for each unit. It is null until there is something to fit.
const map = {
  plot: null,
  // The size of style.css's palette. A table keeps the colour that it was first given.
  palette: 10, hues: new Map(),
};

function hueOf(table) {
  if (!map.hues.has(table)) map.hues.set(table, map.hues.size % map.palette);
  return map.hues.get(table);
}

const swatch = table => h('i.swatch.hue' + hueOf(table));
const colour = name => getComputedStyle(document.documentElement).getPropertyValue('--' + name);
const stageSize = () => [$('stage').clientWidth, $('stage').clientHeight];

function toScreen(x, y, [width, height]) {
  const c = ui.camera;
  return [(x - c.x) * c.scale + width / 2, height / 2 - (y - c.y) * c.scale];
}

function toWorld(x, y, [width, height]) {
  const c = ui.camera;
  return [(x - width / 2) / c.scale + c.x, (height / 2 - y) / c.scale + c.y];
}

// fit puts all the entities and terrains of a plot in view, if it has any.
function fit(plot) {
  const boxes = present([plot?.placed > 0 && plot.bounds, plot?.overlay?.bounds]);
  if (boxes.length === 0) return;
  const [left, bottom] = ['left', 'bottom'].map(side => Math.min(...boxes.map(box => box[side])));
  const [right, top] = ['right', 'top'].map(side => Math.max(...boxes.map(box => box[side])));
  const [width, height] = stageSize().map(side => Math.max(side, 1));
  const scale = 0.9 * Math.min(width / (right - left), height / (top - bottom));
  ui.camera = {x: (left + right) / 2, y: (bottom + top) / 2, scale: Number.isFinite(scale) ? scale : 20};
}

// boxInView has a margin, so that a drag shows dots before the next answer.
function boxInView() {
  if (!ui.camera) return '';
  const size = stageSize(), margin = 60;
  return [toWorld(-margin, size[1] + margin, size), toWorld(size[0] + margin, -margin, size)].join();
}

async function chooseAxes() {
  const axes = await get('axes'), fields = axes.fields ?? [];
  for (const id of ['x', 'y']) {
    if (!fields.includes(ui[id])) Object.assign(ui, {[id]: axes[id], camera: ui[id] ? null : ui.camera});
    show($(id), h('option', {value: '', disabled: ''}, 'choose a field'), fields.map(name => h('option', {value: name}, name)));
    if ($(id).value !== ui[id]) $(id).value = ui[id];
  }
}

// legend names each table by the templates of its entities. Where that does not tell it from
// the others, it adds the two fragments that the fewest others have, since whole names are long.
function legend(layers) {
  const fragmentsOf = layer => layer.table.slice(1, -1).split(', '), holders = new Map();
  const templatesOf = layer => (layer.templates ?? []).map((name, i) => i < 2 ? localName(name) : '…').join(', ');
  for (const name of layers.flatMap(layer => [...fragmentsOf(layer), '\n' + templatesOf(layer)])) holders.set(name, (holders.get(name) ?? 0) + 1);
  return layers.map(layer => {
    const rare = fragmentsOf(layer).sort((a, b) => holders.get(a) - holders.get(b) || isImported(a) - isImported(b));
    const templates = templatesOf(layer), enough = templates && holders.get('\n' + templates) === 1;
    return h('button', {...act('search', layer.table), title: layer.table},
      swatch(layer.table), h('b', null, count(layer.count)), templates, !enough && ` {${rare.slice(0, 2).map(localName).join(', ')}${rare.length > 2 ? ', …' : ''}}`);
  });
}

async function showMap(search) {
  const {x, y} = ui, box = boxInView();
  const plot = x && y && search !== null ? await get('map', {x, y, search, box, selected: ui.entity, hide: ui.hide}) : null;
  if (x !== ui.x || y !== ui.y) return;
  map.plot = plot;
  if (!ui.camera) {
    fit(plot);
    if (ui.camera && plot.overlay) refresh(); // it was drawn for no box
  }
  drawMap();
  showOverlayButtons(plot?.overlay);
  if (!plot) return show($('legend'), search !== null && h('span.dim', null, 'No position was found. Choose two fields to plot.'));
  show($('legend'),
    legend(plot.layers ?? []),
    plot.drawn < plot.inside && h('span.dim', null, `${count(plot.drawn)} of ${count(plot.inside)} are drawn: zoom in for the rest`),
    plot.overlay?.notes?.map(note => h('span.dim', null, note)),
    plot.unplaced > 0 && h('span.bad', null, `${count(plot.unplaced)} cannot be drawn: NaN, infinite or too far away`),
    !plot.layers && h('span.dim', null, 'No entity of this search has both fields.'));
}

function drawMap() {
  const canvas = $('map'), size = stageSize(), pen = canvas.getContext('2d');
  [canvas.width, canvas.height] = size.map(side => side * devicePixelRatio);
  if (!ui.camera) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  drawGrid(pen, size);
  drawRasters(pen, size);
  drawOutlines(pen, size);
  drawLabels(pen, size);
  const crowded = map.plot?.drawn > 5000, radius = crowded ? 1.25 : map.plot?.drawn > 400 ? 2.25 : 4;
  for (const layer of [...map.plot?.layers ?? []].sort((a, b) => b.count - a.count)) {
    const r = layer.count <= 50 ? 4 : radius;
    pen.fillStyle = colour('hue' + hueOf(layer.table));
    layer.x?.forEach((_, i) => {
      const [x, y] = toScreen(layer.x[i], layer.y[i], size);
      if (r < 2) return pen.fillRect(x - r, y - r, 2 * r, 2 * r);
      pen.beginPath();
      pen.arc(x, y, r, 0, 2 * Math.PI);
      pen.fill();
    });
  }
  if (map.plot?.selected) {
    const [x, y] = toScreen(...map.plot.selected, size);
    Object.assign(pen, {strokeStyle: colour('text'), fillStyle: colour('text'), lineWidth: 2, font: 'bold 12px ' + colour('mono')});
    pen.beginPath();
    pen.arc(x, y, 9, 0, 2 * Math.PI);
    pen.stroke();
    Object.assign(pen, {strokeStyle: colour('back'), lineWidth: 5, lineJoin: 'round'});
    pen.strokeText(ui.entity, x + 13, y - 8);
    pen.fillText(ui.entity, x + 13, y - 8);
  }
}

// gridLines returns where the lines are on the screen, and the numbers that they stand for.
function gridLines(size) {
  const least = 80 / ui.camera.scale, power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map(n => n * power).find(step => step >= least);
  const [left, bottom] = toWorld(0, size[1], size).map(v => Math.floor(v / step));
  const label = n => String(Number((n * step).toPrecision(12)));
  return Array.from({length: Math.max(...size) / 80 + 2}, (_, i) =>
    [...toScreen((left + i) * step, (bottom + i) * step, size).map(Math.round), label(left + i), label(bottom + i)]);
}

function drawGrid(pen, size) {
  pen.fillStyle = colour('grid');
  for (const [x, y] of gridLines(size)) {
    pen.fillRect(x, 0, 1, size[1]);
    pen.fillRect(0, y, size[0], 1);
  }
}

function drawLabels(pen, size) {
  Object.assign(pen, {font: '10px ' + colour('mono'), fillStyle: colour('dim')});
  for (const [x, y, across, up] of gridLines(size)) {
    pen.fillText(across, x + 4, size[1] - 5);
    if (y < size[1] - 16) pen.fillText(up, 4, y - 4);
  }
}

function pick(px, py) {
  const size = stageSize();
  let nearest = 14;
  for (const layer of map.plot?.layers ?? []) {
    layer.ids?.forEach((id, i) => {
      const [x, y] = toScreen(layer.x[i], layer.y[i], size), distance = Math.hypot(x - px, y - py);
      if (distance < nearest) [nearest, ui.entity] = [distance, id];
    });
  }
}

function zoom(event) {
  event.preventDefault();
  if (!ui.camera) return;
  const c = ui.camera, at = () => toWorld(event.offsetX, event.offsetY, stageSize()), before = at();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  c.scale = Math.min(Math.max(c.scale * Math.exp(-pixels / 500), 1e-300), 1e300);
  const after = at();
  c.x += before[0] - after[0];
  c.y += before[1] - after[1];
  moved();
}

// moved follows a change of the camera, which is no step for Back to undo.
function moved() {
  drawMap();
  amend();
  refresh();
}

function installMap() {
  const canvas = $('map');
  let drag = null;
  canvas.addEventListener('pointerdown', event => {
    if (!ui.camera || event.button !== 0) return;
    drag = {x: event.clientX, y: event.clientY, from: {...ui.camera}, moved: false};
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener('pointermove', event => {
    if (!drag) return;
    const dx = event.clientX - drag.x, dy = event.clientY - drag.y, {x, y, scale} = drag.from;
    if (drag.moved ||= Math.hypot(dx, dy) > 4) {
      ui.camera = {x: x - dx / scale, y: y + dy / scale, scale};
      drawMap();
    }
  });
  canvas.addEventListener('pointerup', event => {
    if (drag && !drag.moved && ui.camera) {
      pick(event.offsetX, event.offsetY);
      choose();
    } else {
      moved();
    }
    drag = null;
  });
  canvas.addEventListener('pointercancel', () => drag = null);
  canvas.addEventListener('wheel', zoom, {passive: false});
  new ResizeObserver(() => { drawMap(); refresh(); }).observe($('stage'));
  for (const id of ['x', 'y']) {
    $(id).addEventListener('change', () => {
      const {value} = $(id), partner = value.replace(/X$/, 'Y');
      if (id === 'x' && partner !== value && [...$('y').options].some(option => option.value === partner)) ui.y = partner;
      Object.assign(ui, {[id]: value, camera: null});
      choose();
    });
  }
}

actions.fit = () => fit(map.plot);
