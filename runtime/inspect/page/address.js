// The address. It holds all that the user has chosen, so that Back, a reload and a shared link show the same.
'use strict';

const matching = pattern => text => pattern.test(text) ? text : '';
const whole = text => Number(matching(/^\d{1,9}$/)(text));

function cameraOf(text) {
  const [x, y, scale] = text.split(',').map(Number);
  return [x, y, scale].every(v => Math.abs(v) <= 1e300) && scale >= 1e-300 ? {x, y, scale} : null;
}

// parsers has a function for each member of ui that is in the address. It gives the default for a text that it cannot use.
const parsers = {
  tab: String, search: String, offset: whole,
  entity: text => /^\d+v\d+$/.test(text) && text.split('v').every(n => n < 2 ** 32) ? text : '',
  tick: matching(/^\d{1,19}$/), side: matching(/^remote$/),
  global: String, index: whole, finding: whole, sort: matching(/^(mean|longest|tick|total)$/),
  x: String, y: String, camera: cameraOf, hide: String,
};

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, parse] of Object.entries(parsers)) ui[name] = parse(given.get(name) ?? '');
  Object.assign(trail, {gesture: '', pending: null});
}

function addressOf() {
  const spell = name => name === 'camera' ? cameraText(ui.camera) : ui[name];
  const chosen = Object.keys(parsers).filter(name => ui[name]).map(name => [name, spell(name)]);
  return String(new URLSearchParams(chosen)).replaceAll('%2C', ',');
}

// cameraText keeps the digits that decide a tenth of a pixel.
function cameraText({x, y, scale}) {
  const decimals = Math.min(Math.max(Math.ceil(Math.log10(scale)) + 1, 0), 100);
  return [x.toFixed(decimals), y.toFixed(decimals), scale.toPrecision(6)].map(Number).join();
}

// trail is about the present entry of the browser's history. gesture is the one that made it, and
// pending is an address that it has yet to be given.
const trail = {gesture: '', pending: null, timer: 0};

// remember adds an entry to the history. A gesture that goes on, such as typing, has only one.
function remember(gesture = '') {
  if (gesture && gesture === trail.gesture) return amend();
  flushAddress();
  const address = addressOf();
  if (address === location.hash.slice(1)) return;
  history.pushState(null, '', '#' + address);
  trail.gesture = gesture;
}

const endGesture = () => trail.gesture = '';

// amend changes the present entry. Browsers refuse that more than ten times a second.
function amend() {
  trail.pending = addressOf();
  if (trail.timer) return;
  const next = () => trail.timer = flushAddress() ? setTimeout(next, 150) : 0;
  next();
}

function flushAddress() {
  const {pending} = trail, differs = pending !== null && pending !== location.hash.slice(1);
  trail.pending = null;
  if (differs) history.replaceState(null, '', '#' + pending);
  return differs;
}
