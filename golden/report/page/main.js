// Shows the place that the address names, and gives the keys their meaning.

/** @import {Case} from 'report/data.js' */
import {casePage} from 'report/case.js';
import {caseByKey, suiteName} from 'report/data.js';
import {button, clamp, element} from 'report/dom.js';
import {focusCase, focusedCase, focusSearch, overview} from 'report/overview.js';
import {followPlace, go, here, linkToCase, listedCases, rememberedScroll} from 'report/place.js';
import {acceptBar, toggleTicks} from 'report/ticks.js';

const KEYS = [
  ['j k', 'next and previous case'],
  ['Enter', 'open the case'],
  ['Escape', 'back to all cases'],
  ['/', 'filter'],
  ['x a', 'tick this case, or all that are listed'],
  ['c', 'copy the accept command'],
  ['[ ]', 'previous and next image of the case'],
  ['1 2 3 4', 'side by side, slider, blink, diff'],
  ['f b', 'fit the image, or the change'],
  ['z', 'zoom to the values of the largest change; again for the next'],
  ['+ -', 'zoom in and out'],
  ['v', 'focus the images'],
  ['← ↑ → ↓', 'there, move by a pixel, or with Shift by ten'],
];

/** @type {Record<string, string | undefined>} */
const SYNONYMS = {n: 'j', p: 'k', ArrowRight: 'j', ArrowLeft: 'k', '=': '+', u: 'Escape'};

const main = element('main');
const help = element('dialog', {'aria-label': 'Keys'}, element('h2', {}, 'Keys'),
  element('dl', {}, KEYS.flatMap(([keys, meaning]) => [
    element('dt', {}, keys.split(' ').map(key => element('kbd', {}, key))),
    element('dd', {}, meaning),
  ])),
  element('form', {method: 'dialog'}, element('button', {}, 'Close')));

/** @type {Case | undefined} */
let openCase;
let shown = new AbortController();

function showOverview(scroll = rememberedScroll()) {
  const left = openCase, key = here().case, node = overview();
  openCase = undefined;
  document.title = suiteName;
  if (main.lastChild !== node) main.replaceChildren(node);
  if (main.firstChild !== node) main.firstChild?.remove();
  if (key !== undefined) {
    main.prepend(element('p', {class: 'card warning'}, `This report has no case "${key}".`));
  }
  if (scroll !== undefined || left) scrollTo(0, scroll ?? 0);
  focusCase(left, scroll !== undefined);
}

/** @param {Case} it */
async function showCase(it, scroll = rememberedScroll()) {
  const {signal} = shown, {node, ready} = casePage(it, signal);
  openCase = it;
  document.title = `${it.name} · ${suiteName}`;
  main.replaceChildren(node);
  node.querySelector('h1')?.focus({preventScroll: true});
  scrollTo(0, 0);
  await ready;
  if (scroll && !signal.aborted) scrollTo(0, scroll);
}

function show() {
  shown.abort();
  shown = new AbortController();
  const key = here().case, it = key === undefined ? undefined : caseByKey.get(key);
  if (it) showCase(it);
  else showOverview();
}

/** @param {number} step */
function moveFocus(step) {
  const listed = listedCases(), from = focusedCase();
  focusCase(listed[from ? clamp(listed.indexOf(from) + step, 0, listed.length - 1) : 0]);
}

/**
 * What a key does, if anything. Most press the button that has it as its shortcut.
 * @param {string} key
 * @returns {(() => void) | undefined}
 */
function actionOf(key) {
  const leave = () => openCase && go(linkToCase(undefined));
  const current = openCase ?? focusedCase();
  const pressed = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (pressed instanceof HTMLElement && pressed.checkVisibility()) return () => pressed.click();
  switch (key) {
    case 'j': return () => openCase || moveFocus(1);
    case 'k': return () => openCase || moveFocus(-1);
    case 'x': return current && (() => toggleTicks([current]));
    case 'v': return () => main.querySelector(/** @type {'div'} */ ('.panes'))?.focus();
    case 'Escape': return leave;
    case '/': return () => {
      leave();
      focusSearch();
    };
    default: return undefined;
  }
}

addEventListener('keydown', event => {
  if (event.defaultPrevented || event.metaKey || help.open) return;
  if ((event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph')) return;
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.matches('input:not([type=checkbox]), textarea')) {
    if (event.key === 'Escape') target.blur();
    return;
  }
  if (event.key.startsWith('Arrow') && target.matches('.scroller')) return;
  const action = actionOf(SYNONYMS[event.key] ?? event.key);
  if (action) event.preventDefault();
  action?.();
});

const helpButton = button('Keys', '?', () => help.showModal());
helpButton.id = 'keys';
document.body.prepend(helpButton, main, acceptBar, help);
followPlace(show);
