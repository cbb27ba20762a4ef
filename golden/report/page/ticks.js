// The cases that the reviewer has ticked, and the bar with the command that accepts them.

/** @import {Case} from 'report/data.js' */
import {acceptance, cases, isFailure} from 'report/data.js';
import {button, counted, element, grouped} from 'report/dom.js';

const STORE = `assay ticks ${location.pathname}`;
const COPIED_MS = 1500;
const acceptable = cases.filter(it => it.option);

/**
 * A tick holds for the files that were looked at, and not for those of the next run.
 * @param {Case} it
 */
const tickOf = it => JSON.stringify([it.key, it.replacements?.map(({was, is}) => [was, is])]);

/**
 * A sandboxed page has no storage, and loses its ticks on reload.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

const stored = new Set(withStorage(storage => JSON.parse(storage.getItem(STORE) ?? '[]')));
const ticked = new Set(acceptable.filter(it => stored.has(tickOf(it))));

/** @type {Map<Case, HTMLInputElement>} */
const boxes = new Map();

/**
 * @param {Case[]} some
 * @param {boolean} isTicked
 */
function tick(some, isTicked) {
  for (const it of some.filter(({option}) => option)) {
    ticked[isTicked ? 'add' : 'delete'](it);
    tickBox(it).checked = isTicked;
  }
  withStorage(storage => storage.setItem(STORE, JSON.stringify([...ticked].map(tickOf))));
  showCommand();
}

/** @param {Case[]} some Are all ticked; or unticked, if they all were. */
export const toggleTicks = some => tick(some, some.some(it => it.option && !ticked.has(it)));

/** @param {Case} it The one checkbox of a case, which moves to the view that asks for it. */
export function tickBox(it) {
  const box = boxes.get(it) ?? element('input', {
    type: 'checkbox', 'aria-label': `Accept ${it.name}`, checked: ticked.has(it) && '',
    change: () => toggleTicks([it]),
  });
  boxes.set(it, box);
  return box;
}

/**
 * The folder of a page that was opened as a file, such as a download from CI; or ''. A path with a
 * drive letter is of no use to a POSIX shell.
 */
function ownFolder() {
  const folder = location.href.match(/^file:\/\/(\/(?!\w:)[^?#]*)\/index\.html($|[?#])/);
  // A browser leaves a lone "%" of a file name as it is, which `decodeURIComponent` refuses.
  const query = folder ? folder[1].replace(/[+&]/g, encodeURIComponent) : '';
  return new URLSearchParams(`path=${query}`).get('path') ?? '';
}

/** @param {string} path */
function shellPath(path) {
  const word = path.replace(/^-/, './-');
  if (/^(~\/)?[\w./-]*$/.test(word)) return word;
  return word.replace(/^(~\/)?(.*)$/s,
    (_, home = '', rest) => `${home}'${rest.replaceAll('\'', '\'\\\'\'')}'`);
}

const status = element('strong', {role: 'status'});
const command = element('textarea', {readonly: '', rows: 1, 'aria-label': 'Accept command'});
command.addEventListener('focus', () => command.select());
const folder = element('input', {type: 'text', value: ownFolder(), spellcheck: 'false',
  placeholder: 'where it was written', input: showCommand});
const copyButton = button('Copy', 'c', copy);
const advice = element('span', {class: 'hint'}, 'Tick the cases to accept, and copy one command.');
const offer = element('div', {class: 'offer'}, command, copyButton,
  element('label', {class: 'hint'}, `Run it ${acceptance.place}. The report is in`, folder));

function showCommand() {
  const isAll = ticked.size === cases.filter(isFailure).length;
  const options = isAll ? [] : acceptable.filter(it => ticked.has(it)).map(it => it.option);
  const whole = folder.value ? `assay accept ${shellPath(folder.value)}` : acceptance.command;
  command.value = whole + options.join('');
  status.textContent = `${grouped(ticked.size)} of ${counted(acceptable.length, 'case')} ticked`;
  advice.hidden = ticked.size > 0;
  offer.hidden = ticked.size === 0;
}

async function copy() {
  try {
    await navigator.clipboard.writeText(command.value);
  } catch {
    // Plain HTTP has no clipboard API.
    command.select();
    if (!document.execCommand('copy')) return;
  }
  copyButton.textContent = 'Copied';
  setTimeout(() => { copyButton.textContent = 'Copy'; }, COPIED_MS);
}

showCommand();
copyButton.classList.add('primary');

/** Hidden if nothing can be accepted. */
export const acceptBar = element('footer', {hidden: !acceptable.length && ''},
  element('div', {}, status, advice, offer));
