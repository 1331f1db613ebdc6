// The header, a replay's slider, and the notices.
'use strict';

actions.pause = () => post({do: $('pause').dataset.next});
actions.step = () => post({do: 'step'});
actions.reopen = () => post({do: 'reopen'});
actions.scrub = by => {
  $('scrub').stepUp(Number(by));
  scrubbed();
};

// tickAt gives the tick of one of the slider's positions. moved says that a game that plays a replay has yet to be sent to ui.tick.
const slider = {tickAt: String, moved: false};

function goTo(tick) {
  ui.tick = tick;
  slider.moved = true;
}

const scrubbed = () => goTo(slider.tickAt($('scrub').valueAsNumber));

// getStatus first takes a playing replay to the tick that was chosen. A game's tick is in the address only while its replay is paused.
async function getStatus() {
  let status = await get('status');
  const seek = slider.moved && ui.tick && status.game?.replay && status.game.pausable;
  slider.moved = false;
  if (seek) {
    await post({do: 'seek', tick: ui.tick}).catch(complain);
    status = await get('status');
  }
  const {game, world} = status;
  if (game && !slider.moved) ui.tick = game.replay && game.paused ? world.tick : '';
  return status;
}

function showMode(text, kind) {
  $('mode').className = 'badge ' + kind;
  show($('mode'), text);
}

// showTrouble says that the page is not getting answers. Without a mode, it takes that back.
function showTrouble(mode, text) {
  document.body.classList.toggle('stale', Boolean(mode));
  $('trouble').hidden = !mode;
  show($('trouble'), text);
  if (mode) showMode(mode, 'bad');
}

function showTicks({world, game: {replay, pausable}}) {
  const start = BigInt(replay.start), tick = ui.tick || world.tick;
  slider.tickAt = i => String(start + BigInt(i));
  Object.assign($('scrub'), {max: BigInt(replay.end) - start, value: BigInt(tick) - start});
  if (document.activeElement !== $('tick')) Object.assign($('tick'), {min: replay.start, max: replay.end, value: tick});
  show($('keyframe'), `of ${replay.end}`, !pausable && '; to choose a tick, have the player ask MayStep');
}

function showSlider(status) {
  const {file, game} = status;
  $('timeline').hidden = !file?.replay && !game?.replay;
  $('timeline').inert = Boolean(game && !game.pausable);
  $('tick').hidden = !game?.replay;
  if (game?.replay) showTicks(status);
  if (!file?.replay) return;
  const {keyframes, end, gameVersion} = file.replay;
  slider.tickAt = i => keyframes[i];
  Object.assign($('scrub'), {max: keyframes.length - 1, value: Math.max(keyframes.findLastIndex(tick => BigInt(tick) <= BigInt(ui.tick)), 0)});
  show($('keyframe'),
    `keyframe ${file.keyframe + 1} of ${keyframes.length}, tick ${keyframes[file.keyframe]} of ${end}`, gameVersion && `, game version ${gameVersion}`);
}

function showNotices({game, file, fault}) {
  const notices = present([
    ui.complaint, fault,
    game?.stalled && 'The game\'s loop is stuck or has ended. This is the last state that it gave.',
    file?.replay?.damage && 'The replay ' + file.replay.damage,
    file?.onDisk === 'removed' && 'The file has been removed. This is what it held.',
    file?.onDisk === 'changed' && h('span', null, 'The file has changed since it was opened. ', h('button.link', act('reopen'), 'Open it again')),
  ]);
  $('notice').hidden = notices.length === 0;
  show($('notice'), notices.map(notice => h('p', null, notice)));
}

function showHeader(status) {
  const {world, game, file} = status;
  const title = file?.name ?? world.module, fact = (name, value) => h('div', null, h('dt', null, name), h('dd', {id: name + '-fact'}, value));
  document.title = title + ' · ecsgen inspector';
  show($('title'), title);
  show($('facts'), world && [fact('tick', world.tick), fact('entities', count(world.entities)), fact('checksum', world.checksum)]);
  showTrouble();
  if (file) showMode(file.kind, '');
  else if (game.stalled) showMode('not answering', 'bad');
  else if (game.paused) showMode(game.replay ? 'replay, paused' : 'paused', 'off');
  else if (game.replay) showMode(world.tick === game.replay.end ? 'replay, ended' : 'replay, playing', 'on');
  else showMode(game.pausable ? 'running' : game.network ? 'networked, read-only' : 'live, read-only', 'on');
  $('controls').hidden = !game?.pausable;
  $('pause').dataset.next = game?.paused ? 'resume' : 'pause';
  show($('pause'), game?.paused ? 'Resume' : 'Pause');
  $('side').hidden = !file?.report || ui.tab === 'diff';
  showSlider(status);
  showNotices(status);
}
