// The tabs, the user's input, and the loop that keeps the page up to date.
'use strict';

const tabs = [
  {id: 'diff', name: 'Differences', show: showDiff, offered: status => status.file?.report},
  {id: 'entities', name: 'Entities', show: showEntities},
  {id: 'globals', name: 'Singletons, events and buffers', show: showGlobals},
  {id: 'tables', name: 'Tables and memory', show: showTables},
  {id: 'systems', name: 'Systems', show: showSystems, offered: status => status.game},
  {id: 'network', name: 'Network', show: showNetwork, offered: status => status.game?.network},
];

actions.tab = id => ui.tab = id;

// again asks for another update, and dirty for one that draws even a file that is as it was.
const loop = {running: false, again: false, dirty: false, timer: 0, source: ''};

// update draws all that is in view, and returns the milliseconds until the next.
async function update() {
  const start = performance.now(), {dirty} = loop;
  loop.dirty = false;
  const status = await getStatus(), offered = tabs.filter(tab => !tab.offered || tab.offered(status));
  const current = offered.find(tab => tab.id === ui.tab) ?? offered[0], fresh = status.source !== loop.source;
  loop.source = status.source;
  ui.tab ||= current.id;
  showHeader(status);
  show($('tabs'), offered.map(tab => h('button', {...act('tab', tab.id), 'aria-current': tab === current && 'page'}, tab.name)));
  for (const tab of tabs) $(tab.id).hidden = tab !== current || !status.world;
  if (status.world && (status.game || dirty || fresh)) await current.show(status);
  focusEditor();
  amend();
  return status.game ? Math.max(150, performance.now() - start) : 1000;
}

// poll runs one update at a time. A hidden page asks for nothing, which lets the game rest.
async function poll() {
  clearTimeout(loop.timer);
  loop.again = true;
  if (loop.running || document.hidden) return;
  loop.running = true;
  let wait = 0;
  while (loop.again) {
    loop.again = false;
    wait = await update().catch(fail);
  }
  loop.running = false;
  loop.timer = setTimeout(poll, wait);
}

function refresh() {
  loop.dirty = true;
  poll();
}

// fail returns the milliseconds until the next try.
function fail(error) {
  loop.dirty = true;
  if (error instanceof Refusal) {
    showTrouble('not answering', sentence(error.message));
  } else if (error instanceof Silence) {
    showTrouble('disconnected', 'The inspector cannot be reached, so this may be out of date. The page goes on when it is back.');
  } else {
    console.error(error);
    showTrouble('failed', 'The page has failed: ' + error.message);
  }
  return 500;
}

const complain = error => error instanceof Refusal ? ui.complaint = sentence(error.message) : fail(error);

// choose follows each change that the user makes to ui.
function choose(gesture) {
  Object.assign(ui, {complaint: '', editor: null});
  remember(gesture);
  refresh();
}

// run takes an action that returns a promise as no step in the browser's history.
async function run(element) {
  const done = actions[element.dataset.act](element.dataset.arg);
  if (!(done instanceof Promise)) return choose();
  ui.complaint = '';
  await done.catch(complain);
  refresh();
}

function followAddress() {
  readAddress();
  Object.assign(ui, {complaint: '', editor: null});
  slider.moved = true;
  $('search').value = ui.search;
  $('side').value = ui.side;
  refresh();
}

// A live list may move between press and release, so what was pressed counts.
let pressed = null;
const targetOf = event => event.target.closest('[data-act]');
document.addEventListener('pointerdown', event => pressed = targetOf(event)?.cloneNode());
document.addEventListener('click', event => {
  const target = targetOf(event);
  if (target) run(event.detail > 0 && pressed || target);
});
document.addEventListener('change', endGesture);
document.addEventListener('visibilitychange', refresh);
window.addEventListener('popstate', followAddress);
$('search').addEventListener('input', () => {
  Object.assign(ui, {search: $('search').value, offset: 0});
  choose('search');
});
$('scrub').addEventListener('input', () => {
  scrubbed();
  choose('scrub');
});
$('tick').addEventListener('change', () => {
  goTo(parsers.tick($('tick').value));
  choose();
});
$('side').addEventListener('input', () => {
  ui.side = $('side').value;
  choose();
});
installMap();
followAddress();
