// What the built-in modules add to the map: colliders, the navigation grid, paths and a flow field.
'use strict';

const overlayNames = {colliders: 'Colliders', grid: 'Grid', paths: 'Paths', flow: 'Flow field'};

const hiddenParts = () => present(ui.hide.split(','));

actions.overlay = part => {
  const hidden = hiddenParts();
  ui.hide = (hidden.includes(part) ? hidden.filter(other => other !== part) : [...hidden, part]).join();
};

function showOverlayButtons(overlay) {
  show($('overlays'), Object.entries(overlayNames).filter(([part]) => overlay?.parts?.includes(part)).map(([part, name]) =>
    h('button', {...act('overlay', part), 'aria-pressed': String(!hiddenParts().includes(part))}, name)));
}

const blend = (from, to, share) => from.map((v, i) => v + (to[i] - v) * share);

// tints give red, green, blue and opacity for a shade from 1 to 255.
const tints = {
  tiles: () => [86, 101, 124, 255],
  heights: shade => blend([24, 48, 44, 255], [126, 128, 98, 255], shade / 255),
  grid: shade => shade === 255 ? [74, 87, 107, 255] : shade === 1 ? [141, 153, 171, 14] : blend([120, 160, 70, 35], [200, 130, 50, 150], shade / 255),
  flow: shade => blend([86, 223, 230, 70], [110, 90, 230, 36], shade / 255),
};

// outlines are drawn in this order. A shape without a size is drawn with the radius mark, in pixels.
const outlines = {
  mesh: {stroke: '#8d99ab99', fill: '#8d99ab1a'},
  static: {stroke: '#aab6c8', fill: '#8d99ab40'},
  trigger: {stroke: '#f2e26bcc', fill: '#f2e26b14'},
  leg: {stroke: '#c39bff55'},
  agent: {stroke: '#c39bffaa'},
  collider: {stroke: '#5fd7a0cc'},
  goal: {stroke: '#ff9bd8', width: 1.5, mark: 4},
  chosenRest: {stroke: '#e3e8ef', width: 1.5, dash: [2, 5]},
  chosenLeg: {stroke: '#e3e8ef', width: 2},
};

// steps are those of flow.go.
const steps = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

function imageOf({style, columns, rows, shades}) {
  const palette = Array.from({length: 256}, (_, shade) => shade ? tints[style](shade) : [0, 0, 0, 0]);
  const colours = new Uint32Array(Uint8ClampedArray.from(palette.flat()).buffer), text = atob(shades);
  const data = new ImageData(columns, rows), pixels = new Uint32Array(data.data.buffer), image = new OffscreenCanvas(columns, rows);
  for (let i = 0; i < pixels.length; i++) pixels[i] = colours[text.charCodeAt(i)];
  image.getContext('2d').putImageData(data, 0, 0);
  return image;
}

// placeOf returns the matrix from a raster's pixels to the screen's.
function placeOf({place: [ux, uy, vx, vy, x, y]}, size) {
  const {scale} = ui.camera;
  return [ux * scale, -uy * scale, vx * scale, -vy * scale, ...toScreen(x, y, size)];
}

function drawRasters(pen, size) {
  for (const raster of map.plot?.overlay?.rasters ?? []) {
    pen.save();
    pen.transform(...placeOf(raster, size));
    pen.imageSmoothingEnabled = false;
    pen.drawImage(raster.image ??= imageOf(raster), 0, 0);
    pen.restore();
  }
}

// drawArrows leaves out so many cells that the arrows have room.
function drawArrows(pen, size, raster) {
  const [ux, uy, vx, vy, left, top] = placeOf(raster, size), arrows = atob(raster.arrows);
  const side = Math.hypot(ux, uy), every = Math.ceil(18 / side), reach = Math.min(side * every * 0.3, 9);
  pen.beginPath();
  for (let row = every >> 1; row < raster.rows; row += every) {
    for (let column = every >> 1; column < raster.columns; column += every) {
      const step = steps[arrows.charCodeAt(row * raster.columns + column) - 1];
      if (!step) continue;
      const x = left + ux * (column + 0.5) + vx * (row + 0.5), y = top + uy * (column + 0.5) + vy * (row + 0.5);
      const angle = Math.atan2(uy * step[0] + vy * step[1], ux * step[0] + vx * step[1]);
      const at = (turn, length) => [x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)];
      pen.moveTo(...at(0, -reach));
      pen.lineTo(...at(0, reach));
      pen.moveTo(...at(1, reach * 0.6));
      pen.lineTo(...at(0, reach));
      pen.lineTo(...at(-1, reach * 0.6));
    }
  }
  Object.assign(pen, {strokeStyle: '#8fe3ea77', lineWidth: 1});
  pen.stroke();
}

function traceShape(pen, size, [radius, ...numbers], mark) {
  const points = [], r = radius * ui.camera.scale || mark;
  for (let i = 0; i < numbers.length; i += 2) points.push(toScreen(numbers[i], numbers[i + 1], size));
  if (!r) {
    points.forEach((point, i) => i ? pen.lineTo(...point) : pen.moveTo(...point));
    if (points.length > 2) pen.lineTo(...points[0]);
    return;
  }
  const [a, b = a] = points, across = Math.atan2(b[1] - a[1], b[0] - a[0]) + Math.PI / 2;
  if (r < 2 && a === b) return; // its dot hides it
  const start = [a[0] + r * Math.cos(across), a[1] + r * Math.sin(across)];
  pen.moveTo(...start);
  pen.arc(...a, r, across, across + Math.PI);
  pen.arc(...b, r, across + Math.PI, across + 2 * Math.PI);
  pen.lineTo(...start);
}

function drawOutlines(pen, size) {
  const {rasters, shapes} = map.plot?.overlay ?? {};
  pen.save();
  for (const raster of rasters ?? []) if (raster.arrows) drawArrows(pen, size, raster);
  for (const [name, {stroke, fill, width = 1, dash = [], mark = 0}] of Object.entries(outlines)) {
    Object.assign(pen, {strokeStyle: stroke, fillStyle: fill, lineWidth: width}).setLineDash(dash);
    // Many short paths are drawn much faster than a long one that crosses itself.
    for (const shape of shapes?.[name] ?? []) {
      pen.beginPath();
      traceShape(pen, size, shape, mark);
      if (fill) pen.fill();
      pen.stroke();
    }
  }
  pen.restore();
}
