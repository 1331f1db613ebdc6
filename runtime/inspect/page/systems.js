// The tab of systems: a timeline of the latest ticks, and what each stage and system costs.
'use strict';

// ui.step is the number of the step that was chosen in the timeline.
actions.pickStep = n => ui.step = Number(n);
actions.sort = by => ui.sort = by;

// costs adds the figures of a stage or a system, and those of its systems. at is the chosen step's place in its times.
function costs(timed, at) {
  const ran = timed.times.filter(Boolean), total = sum(ran, Number);
  return {
    ...timed, total, runs: ran.length, mean: total / (ran.length || 1), longest: most(ran, Number), tick: timed.times[at],
    systems: timed.systems?.map(system => costs(system, at)),
  };
}

// columns draws a bar for each step, on top of its floor, in a box that is 1 high and has a unit for each step.
function columns(times, top, floors) {
  const share = time => (time / top).toFixed(4);
  return times.map((time, i) => time ? `M${i} ${share(top - (floors?.[i] ?? 0))}h1v-${share(time)}h-1z` : '').join('');
}

// scaleOf returns the time at the top of a chart. It cuts rare spikes off, which would flatten all the rest.
function scaleOf(times) {
  const sorted = times.filter(Boolean).sort((a, b) => a - b);
  return Math.min(sorted.at(-1) * 1.05, sorted[Math.floor(sorted.length * 0.75)] * 2.5) || 1;
}

const chart = (name, steps, ...children) => h(name, {viewBox: `0 0 ${Math.max(steps, 60)} 1`, preserveAspectRatio: 'none'}, children);

// timeline stacks the stages of each step in the order that they run.
function timeline(stages, {first, ticks}, totals, at, budget) {
  const top = scaleOf(totals), floors = ticks.map(() => 0);
  const layers = stages.map(stage => {
    const layer = h('path.' + stage.hue, {d: columns(stage.times, top, floors)});
    stage.times.forEach((time, i) => floors[i] += time);
    return layer;
  });
  return h('div.tile', {id: 'chart'},
    h('div.ends', null,
      h('span', null, duration(top), most(totals, Number) > top && ' or more'),
      h('span', null, budget < top && 'The line is the length of a tick. ', 'Click a tick to see its times.')),
    chart('svg.timeline', ticks.length,
      layers,
      ticks.map((tick, i) => h('rect.step', {...act('pickStep', first + i), x: i, width: 1, height: 1, 'aria-current': i === at && 'true'},
        h('title', null, `tick ${tick}: ${duration(totals[i])}`))),
      budget < top && h('rect.budget', {y: 1 - budget / top, width: '100%', height: 0.008})),
    h('div.ends', null, h('span', null, 'tick ' + ticks[0]), h('span', null, 'tick ' + ticks.at(-1))));
}

async function showSystems({world}) {
  const timing = await get('timing'), steps = timing.ticks?.length;
  if (!steps) {
    return show($('systems'), empty('No tick has run here since the page was opened. A client of state sync runs none: inspect its host.'));
  }
  const picked = ui.step - timing.first, at = picked >= 0 && picked < steps ? picked : steps - 1;
  const stages = (timing.stages ?? []).map((stage, i) => ({...costs(stage, at), hue: 'hue' + i % map.palette}));
  const totals = timing.ticks.map((_, i) => sum(stages, stage => stage.times[i])), total = sum(totals, Number), budget = 1e9 / world.tickRate;
  const percent = share => (100 * share).toFixed(1) + ' %', time = ns => ns ? duration(ns) : '–';
  const sorted = rows => ui.sort ? rows.toSorted((a, b) => b[ui.sort] - a[ui.sort]) : rows;
  const row = (timed, stage) => ({
    attributes: {class: present([timed !== stage && 'member', timed.runs === 0 && 'dim']).join(' ')},
    cells: [
      [timed === stage && h('i.swatch.' + stage.hue), timed.name || plural(timed.systems.length, 'system')], timed.runsAs,
      timed.runs || timed === stage ? count(timed.runs) : '–', time(timed.mean), time(timed.longest), time(timed.tick),
      timed.runs ? percent(timed.total / total) : '–',
      chart('svg.spark', steps, h('path.' + stage.hue, {d: columns(timed.times, scaleOf(timed.times))})),
    ],
  });
  const sorter = (text, by) => h('button.sort', {...act('sort', by), 'aria-pressed': String(ui.sort === by)}, text);
  show($('systems'),
    h('div.tiles', null,
      tile('systems in a tick', duration(total / steps), `the mean of ${plural(steps, 'tick')}`),
      tile('the longest', duration(most(totals, Number)), 'at tick ' + timing.ticks[totals.indexOf(most(totals, Number))]),
      tile('share of a tick', percent(total / steps / budget), `which lasts ${duration(budget)}`)),
    timeline(stages, timing, totals, at === picked ? at : -1, budget),
    grid([
      sorter('Stage, in order', ''), 'Runs as', '#Runs', ['#', sorter('Mean', 'mean')], ['#', sorter('Longest', 'longest')],
      ['#', sorter('Tick ' + timing.ticks[at], 'tick')], ['#', sorter('Share', 'total')], 'Over time',
    ], sorted(stages).flatMap(stage => [stage, ...sorted(stage.systems ?? [])].map(timed => row(timed, stage)))));
}
