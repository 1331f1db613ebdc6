// The header, the tabs, and the loop that keeps them up to date.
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
actions.pause = () => request({do: $('pause').dataset.next}, 'POST');
actions.step = () => request({do: 'step'}, 'POST');
actions.scrub = by => {
  $('scrub').stepUp(Number(by));
  ui.at = $('scrub').valueAsNumber;
};

function notify(text) {
  $('notice').hidden = !text;
  show($('notice'), text);
}

function showMode(text, kind) {
  $('mode').className = 'badge ' + kind;
  show($('mode'), text);
}

function showHeader({world, game, file, fault}) {
  const title = file?.name ?? world.module, fact = (name, value) => h('div', null, h('dt', null, name), h('dd', {id: name + '-fact'}, value));
  document.title = title + ' · ecsgen inspector';
  show($('title'), title);
  show($('facts'), world && [fact('tick', world.tick), fact('entities', count(world.entities)), fact('checksum', world.checksum)]);
  if (file) showMode(file.kind, '');
  else if (game.stalled) showMode('not answering', 'bad');
  else if (game.paused) showMode('paused', 'off');
  else showMode(game.pausable ? 'running' : game.network ? 'networked, read-only' : 'live, read-only', 'on');
  $('controls').hidden = !game?.pausable;
  $('pause').dataset.next = game?.paused ? 'resume' : 'pause';
  show($('pause'), game?.paused ? 'Resume' : 'Pause');
  $('side').hidden = !file?.report || ui.tab === 'diff';
  $('timeline').hidden = !file?.replay;
  if (file?.replay) {
    const {keyframes, end, gameVersion} = file.replay;
    $('scrub').max = keyframes.length - 1;
    show($('keyframe'), `keyframe ${ui.at + 1} of ${keyframes.length}, tick ${keyframes[ui.at]} of ${end}`, gameVersion && `, game version ${gameVersion}`);
  }
  notify(fault ||
    game?.stalled && 'The game\'s loop is stuck or has ended. This is the last state that it gave.' ||
    file?.replay?.damage && 'The replay ' + file.replay.damage);
}

// update draws all that is in view, and reports whether it may change by itself.
async function update() {
  const status = await get('status'), offered = tabs.filter(tab => !tab.offered || tab.offered(status));
  const current = offered.find(tab => tab.id === ui.tab) ?? offered[0];
  ui.tab = current.id;
  showHeader(status);
  show($('tabs'), offered.map(tab => h('button', {...act('tab', tab.id), 'aria-current': tab === current && 'page'}, tab.name)));
  for (const tab of tabs) $(tab.id).hidden = tab !== current || !status.world;
  if (status.world) await current.show(status);
  return Boolean(status.game);
}

const loop = {running: false, again: false, timer: 0};

// refresh runs one update at a time. A hidden page asks for nothing, which lets the game rest.
async function refresh() {
  clearTimeout(loop.timer);
  loop.again = true;
  if (loop.running || document.hidden) return;
  loop.running = true;
  let wait = 0;
  while (loop.again) {
    loop.again = false;
    const start = performance.now();
    try {
      wait = await update() ? Math.max(150, performance.now() - start) : 0;
    } catch (error) {
      fail(error);
      wait = 1000;
    }
  }
  loop.running = false;
  if (wait) loop.timer = setTimeout(refresh, wait);
}

function fail(error) {
  if (error instanceof Refusal) return notify(error.message);
  if (!(error instanceof Silence)) {
    console.error(error);
    return notify('The page has failed: ' + error.message);
  }
  showMode('disconnected', 'bad');
  notify('The inspector cannot be reached, so this may be out of date.');
}

async function run(element) {
  try {
    await actions[element.dataset.act](element.dataset.arg);
    refresh();
  } catch (error) {
    fail(error);
  }
}

// A live list may move between press and release, so what was pressed counts.
let pressed = null;
const targetOf = event => event.target.closest('[data-act]');
document.addEventListener('pointerdown', event => pressed = targetOf(event)?.cloneNode());
document.addEventListener('click', event => {
  const target = targetOf(event);
  if (target) run(event.detail > 0 && pressed || target);
});
document.addEventListener('visibilitychange', refresh);
$('search').addEventListener('input', () => { ui.offset = 0; refresh(); });
for (const id of ['scrub', 'side']) $(id).addEventListener('input', () => { ui.at = Number($(id).value); refresh(); });
installMap();
refresh();
