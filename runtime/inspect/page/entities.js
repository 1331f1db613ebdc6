// The tab of the search, the map and the selected entity.
'use strict';

actions.select = id => Object.assign(ui, {entity: id, tab: 'entities'});
actions.entityPage = offset => {
  ui.offset = Number(offset);
  $('results').scrollTop = 0;
};
actions.search = text => {
  $('search').value = text;
  Object.assign(ui, {search: text, offset: 0, tab: 'entities'});
};

// resultRow has the fields that the search compares. It goes on with the fragments that it names, then those with a string, then the position.
function resultRow(entity, search) {
  const fragments = entity.fragments ?? [], names = fragments.map(f => f.name);
  const label = [...names].sort((a, b) => isImported(a) - isImported(b)).map(localName).join(' ');
  const words = search.toLowerCase().match(/\w+/g) ?? [];
  const rank = f => 4 * [f, ...f.parts].some(node => words.includes(node.name.toLowerCase())) +
    2 * f.parts.some(node => node.text?.startsWith('"')) + ui.x.startsWith(f.name + '.');
  const valued = fragments.filter(f => f.parts).sort((a, b) => rank(b) - rank(a));
  return h('button.result', {...act('select', entity.id), 'aria-current': entity.id === ui.entity && 'true'},
    h('span', null, swatch(`{${names.join(', ')}}`), h('b', null, entity.id), entity.template && h('em', null, localName(entity.template)), label),
    entity.compared?.map(node => h('code.compared', null, node.name + ' ' + line(node, 80))),
    h('code', null, valued.slice(0, 3).map(f => line(f, 60).slice(1, -1)).join(' · ') || 'no values'));
}

// showResults reports whether the search could be read.
async function showResults(search) {
  try {
    const page = await getPage('entities', {search}, ui.offset);
    show($('found'), pager('entityPage', page, 'entity', 'entities'));
    show($('results'), (page.items ?? []).map(entity => resultRow(entity, search)));
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show($('found'), h('span.bad', null, error.message));
    show($('results'));
    return false;
  }
}

// lastSeen is the selected entity when it was last alive, with that tick. The two states of a report are no history, so it has none.
let lastSeen = null;

async function showEntity(status) {
  const {source, world, file, game} = status;
  if (!ui.entity) return show($('entity'), empty('Choose an entity in the list or on the map.'));
  const now = await get('entity', {id: ui.entity});
  if (now.alive && !file?.report) lastSeen = {...now, source, tick: world.tick};
  const entity = !now.alive && lastSeen?.id === now.id && lastSeen.source === source ? lastSeen : now;
  show($('entity'),
    h('div.bar', null,
      h('h2', null, 'Entity ', entity.id), entity.template && h('span.dim', null, entity.template), !now.alive && h('span.badge.bad', null, 'not alive')),
    entity !== now && h('p.past', null, `Its values when last seen, at tick ${entity.tick}:`),
    (entity.fragments ?? []).toSorted((a, b) => isImported(a.name) - isImported(b.name))
      .map(node => fragmentCard(node, now.alive && mayEdit(status) ? now.id : null)),
    game?.readOnly && h('p.aside', null, `Values cannot be edited: ${game.readOnly}.`));
}

async function showEntities(status) {
  const {search} = ui;
  await Promise.all([showEntity(status), chooseAxes()]);
  await showMap(await showResults(search) ? search : null);
}
