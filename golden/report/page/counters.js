// The tables of a case: its counters, changed or not, and the tiers of its roots.

/** @import {Case, CounterChange, Frame} from 'report/data.js' */
import {counted, element, grouped, hint, section} from 'report/dom.js';

/**
 * @param {string[]} headings
 * @param {HTMLElement[][]} rows
 */
const table = (headings, rows) => element('div', {class: 'scroller', tabindex: 0},
  element('table', {},
    element('thead', {}, element('tr', {}, headings.map(text => element('th', {}, text)))),
    element('tbody', {}, rows.map(cells => element('tr', {}, cells)))));

/** @param {unknown} value */
const cell = value =>
  element('td', {}, typeof value === 'number' ? grouped(value) : String(value ?? 'absent'));

/**
 * @param {unknown} was
 * @param {unknown} is
 * @param {boolean} isBetter
 */
function changeCell(was, is, isBetter) {
  if (was === is) return element('td', {class: 'hint'}, 'same');
  if (was === undefined) return element('td', {class: 'hint'}, 'not stored');
  let text = 'changed';
  if (typeof was === 'number' && typeof is === 'number') {
    const sign = is > was ? '+' : '−', size = Math.abs(is - was);
    const percent = (was && 100 * size / was).toFixed(1);
    text = sign + grouped(size) + (percent === '0.0' ? '' : ` (${sign}${percent}%)`);
  }
  return element('td', {class: isBetter ? 'better' : 'worse'}, text);
}

/** @param {CounterChange[]} changes */
const changesTable = changes => table(['counter', 'frame', 'expected', 'actual', 'change'],
  changes.map(({frame, name, expected, actual, passed}) =>
    [...[name, frame, expected, actual].map(cell), changeCell(expected, actual, passed)]));

/** @param {Case} it Results of version 1 have no sums, so they show their last frame. */
function allCounters({costs, stored_costs: stored, frames, counters}) {
  const figures = Object.entries(costs?.all ?? frames?.at(-1) ?? {})
    .filter(([, value]) => typeof value === 'number');
  const rows = figures.map(([name, is]) => {
    const was = stored?.all?.[name];
    if (!stored?.all) return [cell(name), cell(is)];
    const isBetter = !counters?.some(change => change.name === name && !change.passed);
    return [...[name, was, is].map(cell), changeCell(was, is, isBetter)];
  });
  return rows.length > 0 && element('details', {open: !counters && ''},
    element('summary', {}, costs ? 'All counters, over all frames' : 'The last frame'),
    table(stored?.all ? ['counter', 'expected', 'actual', 'change'] : ['counter', 'actual'], rows));
}

/** @param {Case} it */
export function countersCard(it) {
  const frames = it.costs?.all?.frames ?? it.frames?.length;
  if (!it.counters && !frames) return undefined;
  const verdict = it.details?.includes('.expected.json is missing')
    ? 'No counters are stored yet.' : `No counter changed in ${counted(frames ?? 0, 'frame')}.`;
  return section('Counters',
    it.counters ? changesTable(it.counters) : it.outcome !== 'updated' && hint(verdict),
    allCounters(it));
}

/** @param {Frame[]} frames A row for each root, and a column for each run of like frames. */
export function tiersCard(frames = []) {
  /** @type {{key: string, tiers: Map<string, string>, first: number, last: number}[]} */
  const runs = [];
  for (const {frame, tiers = {}} of frames) {
    const key = JSON.stringify(tiers), latest = runs.at(-1);
    if (latest?.key === key) latest.last = frame;
    else runs.push({key, tiers: new Map(Object.entries(tiers)), first: frame, last: frame});
  }
  const roots = [...new Set(runs.flatMap(run => [...run.tiers.keys()]))];
  const spans = runs.map(({first, last}) => first === last ? `${first}` : `${first}–${last}`);
  return roots.length > 0 && section('Tiers', table(['root, in frame', ...spans], roots.map(root =>
    [cell(root), ...runs.map(({tiers}) =>
      element('td', {'data-tier': tiers.get(root) ?? ''}, tiers.get(root)))])));
}
