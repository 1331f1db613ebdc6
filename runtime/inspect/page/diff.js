// A desync report: its findings, and the chosen one's subject in both states, side by side.
'use strict';

actions.finding = i => ui.finding = Number(i);

// flatten maps the path of each value in a node to its text.
function flatten(node, path, values) {
  if (node.toggle) values.set(path, node.toggle);
  else if (!node.parts) values.set(path, node.text ?? (node.list ? '[]' : 'present'));
  for (const part of node.parts ?? []) flatten(part, node.list ? `${path}[${part.name}]` : `${path}.${part.name}`, values);
  return values;
}

// subjectOf returns the values around a finding in one state. It has none if they are bookkeeping.
async function subjectOf(finding, side) {
  const values = new Map();
  if (finding.entity) {
    const entity = await get('entity', {id: finding.entity, side});
    values.set('alive', String(entity.alive));
    for (const node of entity.fragments ?? []) flatten(node, node.name, values);
  } else if (['singleton', 'buffer', 'event'].includes(finding.kind)) {
    const index = Number(finding.where.slice(finding.name.length).match(/^\[(\d+)\]/)?.[1] ?? 0);
    const page = await get('values', {name: finding.name, offset: Math.max(index - 5, 0), side});
    for (const node of page.items ?? []) flatten(node, finding.kind === 'singleton' ? finding.name : `[${node.name}]`, values);
  }
  return values;
}

// marked stresses a text from where it departs from the other.
function marked(text, other) {
  if (text === other) return text;
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  if (!/^-?\d/.test(text)) same = 0;
  return [text.slice(0, same), h('mark', null, text.slice(same))];
}

const sides = (local, remote) => [h('code.local', null, marked(local, remote)), h('code.remote', null, marked(remote, local))];

async function sideBySide(finding) {
  const local = await subjectOf(finding, ''), remote = await subjectOf(finding, 'remote');
  const paths = [...new Set([...local.keys(), ...remote.keys()])];
  const rows = paths.filter((path, i) => i < maxParts || local.get(path) !== remote.get(path)).map(path => [path, local.get(path), remote.get(path)]);
  if (rows.every(([, a, b]) => a === b)) rows.unshift([finding.where || finding.kind, finding.local, finding.remote]);
  return [
    h('div.bar', null, h('h2', null, finding.entity ? ['Entity ', entityLink(finding.entity)] : finding.name || finding.kind)),
    finding.suspects && h('div.bar.suspects', null,
      h('small', null, 'Suspects. The schema allows these to have caused it; the report does not say which did.'),
      finding.suspects.map(text => h('span', null, sentence(text)))),
    h('div.scroll', {id: 'sides'}, grid(['Value', 'Local', 'Remote'], rows.map(([path, a = 'absent', b = 'absent']) => ({
      attributes: {class: a !== b && 'differs'},
      cells: [path, ...sides(a, b)],
    })))),
  ];
}

async function showDiff({file: {report}}) {
  const findings = report.findings ?? [], chosen = findings[ui.finding] ?? findings[0];
  if (!chosen) return show($('diff'), empty('The two states are equal.'));
  show($('diff'),
    h('div.panel', null,
      h('div.bar', null,
        h('h2', null, `${plural(findings.length + report.omitted, 'difference')} after tick ${report.tick}`),
        h('span.dim', null, report.omitted > 0 && `the first ${count(findings.length)} are listed`)),
      report.note && h('div.bar', {id: 'note'}, report.note),
      h('div.scroll', {id: 'findings'}, grid(['Kind', 'Entity', 'Where', 'Local', 'Remote'], findings.map((f, i) => ({
        attributes: {...act('finding', i), class: f === chosen && 'chosen'},
        cells: [h('button.link', null, f.kind), f.entity, f.where, ...sides(f.local, f.remote)],
      }))))),
    h('div.panel', null, await sideBySide(chosen)));
}
