// The list of all cases, with its filter, and the causes that they share.

/** @import {Case, CauseGroup} from 'report/data.js' */
/** @import {Place} from 'report/place.js' */
import {
  bySection, cases, causeGroups, detailLines, isFailure, OUTCOMES, suiteName,
} from 'report/data.js';
import {badge, button, counted, element, grouped, hint, section} from 'report/dom.js';
import {amend, go, here, link, linkToCase, listedCases} from 'report/place.js';
import {thumbnails} from 'report/thumbnails.js';
import {tickBox, toggleTicks} from 'report/ticks.js';

const MOST_OPEN_CAUSES = 5;
const hasTicks = cases.some(({option}) => option);

/** @type {Map<Case, {item: HTMLElement, anchor: HTMLAnchorElement, tick?: HTMLElement}>} */
const rows = new Map();

/** @type {Map<Element, Case>} */
const caseOfItem = new Map();

/** @type {{node: HTMLElement, part: keyof Place, value: string}[]} */
const toggles = [];

/**
 * A button that turns a part of the filter on and off.
 * @param {keyof Place} part
 * @param {string} value
 * @param {...(Node | string)} label
 */
function toggle(part, value, ...label) {
  const click = () => go(link({[part]: here()[part] === value ? undefined : value}));
  const node = element('button', {type: 'button', [`data-${part}`]: value, click}, label);
  toggles.push({node, part, value});
  return node;
}

/** @param {Case[]} some */
const tally = some => OUTCOMES
  .map(outcome => ({outcome, count: some.filter(it => it.outcome === outcome).length}))
  .filter(({count}) => count > 0)
  .map(({outcome, count}) => ({outcome, node: badge(outcome, `${grouped(count)} ${outcome}`)}));

/** @param {Case} it */
function extentOf({images = [], counters = [], causes = []}) {
  const pixels = images.reduce((sum, image) => sum + image.pixels, 0);
  return [
    pixels > 0 && counted(pixels, 'pixel'),
    images.length > 1 && counted(images.length, 'image'),
    counters.length > 0 && counted(new Set(counters.map(({name}) => name)).size, 'changed counter'),
    causes.length > 1 && counted(causes.length, 'cause'),
  ].filter(Boolean).join(' · ');
}

/** @param {Case} it What to say of it in one line. A failed check begins with its rule. */
function reasonOf(it) {
  const lines = detailLines(it);
  return it.causes?.[0]?.change ?? lines.find(line => line.startsWith('evidence: ')) ?? lines[0];
}

/** @param {Case} it A pass with nothing to say takes only the room of its name. */
function makeRow(it) {
  const prefix = `${it.section}/`;
  const name = it.section && it.name.startsWith(prefix) ? it.name.slice(prefix.length) : it.name;
  if (it.outcome === 'passed' && !it.details) {
    const anchor = element('a', {title: 'passed'}, name);
    return {anchor, item: element('li', {class: 'case plain'}, anchor)};
  }
  const image = it.images?.find(({title}) => title === it.causes?.[0]?.image) ?? it.images?.[0];
  const anchor = element('a', {},
    element('span', {class: 'words'},
      element('span', {class: 'name'}, badge(it.outcome), element('b', {}, name),
        element('span', {class: 'hint'}, extentOf(it))),
      element('span', {class: 'reason'}, reasonOf(it))),
    image && thumbnails(image));
  const tick = element('label', {class: 'tick'}, hasTicks && isFailure(it) && !it.option &&
    element('input', {type: 'checkbox', disabled: '', title: 'This case cannot be accepted'}));
  return {anchor, tick, item: element('li', {class: `case row is-${it.outcome}`}, tick, anchor)};
}

/**
 * @param {Case} it
 * @param {Place} place
 */
function itemOf(it, place) {
  const row = rows.get(it) ?? makeRow(it);
  rows.set(it, row);
  caseOfItem.set(row.item, it);
  row.anchor.href = linkToCase(it.key, place);
  if (it.option) row.tick?.replaceChildren(tickBox(it));
  return row.item;
}

/** @param {CauseGroup} group */
const causeItem = ({group, summary, cases: names}) => element('li',
  {style: `--share: ${100 * names.length / causeGroups[0].cases.length}%`},
  toggle('cause', group, summary));

function causesCard() {
  const shared = causeGroups.filter(group => group.cases.length > 1).slice(0, MOST_OPEN_CAUSES);
  const rest = causeGroups.slice(shared.length);
  return section('Causes', element('ul', {class: 'groups'}, shared.map(causeItem)),
    rest.length > 0 && element('details', {open: here().cause !== undefined && ''},
      element('summary', {}, counted(rest.length, shared.length ? 'other cause' : 'cause')),
      element('ul', {class: 'groups'}, rest.map(causeItem))));
}

const search = element('input', {
  type: 'search', id: 'search', placeholder: 'Filter by name or cause', 'aria-label': 'Filter',
  input: () => {
    amend({search: search.value || undefined});
    showList();
  },
});
search.addEventListener('keydown', event => {
  if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
  event.preventDefault();
  focusCase(listedCases()[0]);
});

const count = element('span', {class: 'hint', role: 'status'});
const tickAll = button('Tick all listed', 'a', () => toggleTicks(listedCases()));
const clear = element('a', {}, 'Clear the filter');
const list = element('div', {class: 'list'});

const node = element('div', {class: 'overview'},
  element('header', {},
    element('h1', {}, suiteName),
    element('div', {id: 'totals'}, tally(cases).map(it => toggle('outcome', it.outcome, it.node))),
    search),
  causeGroups.length > 0 && causesCard(),
  element('div', {class: 'controls'}, count, clear, tickAll),
  list);

function showList() {
  const place = here(), listed = listedCases();
  const isFiltered = [place.search, place.outcome, place.cause].some(Boolean);
  for (const {node: it, part, value} of toggles) {
    it.setAttribute('aria-pressed', String(place[part] === value));
  }
  count.textContent = (isFiltered ? `${grouped(listed.length)} of ` : '') +
    counted(cases.length, 'case') + (cases.some(isFailure) ? '' : ', and none failed');
  clear.hidden = !isFiltered;
  clear.href = link({search: undefined, outcome: undefined, cause: undefined}, place);
  tickAll.hidden = !listed.some(({option}) => option);
  list.replaceChildren(...[...bySection(listed)].map(([title, some]) => element('section', {},
    title && element('h2', {}, element('span', {}, title), tally(some).map(it => it.node)),
    element('ul', {class: 'cases'}, some.map(it => itemOf(it, place))))));
  if (listed.length === 0) {
    list.append(element('div', {class: 'card empty'},
      isFiltered ? 'No case matches this filter.' : 'This report has no cases.',
      isFiltered && hint('A search looks in the names of cases, and in their causes.')));
  }
}

/** The overview, with the filter that the address has now. */
export function overview() {
  search.value = here().search ?? '';
  showList();
  return node;
}

/** The case whose row has the focus. */
export function focusedCase() {
  const item = document.activeElement?.closest('.case');
  return item ? caseOfItem.get(item) : undefined;
}

/** @param {Case | undefined} it */
export function focusCase(it, preventScroll = false) {
  const row = it && rows.get(it);
  row?.anchor.focus({preventScroll: true});
  if (!preventScroll) row?.item.scrollIntoView({block: 'nearest'});
}

export function focusSearch() {
  search.focus();
  search.select();
}
