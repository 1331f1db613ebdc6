// The tab of the search, the map and the selected entity.
'use strict';

actions.select = id => Object.assign(ui, {selected: id, tab: 'entities'});
actions.entityPage = offset => {
  ui.offset = Number(offset);
  $('results').scrollTop = 0;
};
actions.search = text => {
  $('search').value = text;
  Object.assign(ui, {offset: 0, tab: 'entities'});
};

// resultRow leads with the fragments that the search names, then those with a string, then the position.
function resultRow(entity, search) {
  const fragments = entity.fragments ?? [], names = fragments.map(f => f.name);
  const label = [...names].sort((a, b) => isImported(a) - isImported(b)).map(localName).join(' ');
  const words = search.toLowerCase().match(/\w+/g) ?? [];
  const rank = f => 4 * [f, ...f.parts].some(node => words.includes(node.name.toLowerCase())) +
    2 * f.parts.some(node => node.text?.startsWith('"')) + map.x.startsWith(f.name + '.');
  const valued = fragments.filter(f => f.parts).sort((a, b) => rank(b) - rank(a));
  return h('button.result', {...act('select', entity.id), 'aria-current': entity.id === ui.selected && 'true'},
    h('span', null, swatch(`{${names.join(', ')}}`), h('b', null, entity.id), label),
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

async function showEntity() {
  if (!ui.selected) return show($('entity'), empty('Choose an entity in the list or on the map.'));
  const entity = await get('entity', {id: ui.selected});
  show($('entity'),
    h('div.bar', null, h('h2', null, 'Entity ', entity.id), !entity.alive && h('span.badge.bad', null, 'not alive')),
    (entity.fragments ?? []).map(fragmentCard));
}

async function showEntities() {
  const search = $('search').value;
  await Promise.all([showEntity(), chooseAxes()]);
  await showMap(await showResults(search) ? search : null);
}
