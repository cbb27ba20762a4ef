// Where the reviewer is. It is all in the address, so links, reload and Back keep it.

import {cases} from 'report/data.js';

/**
 * The open `case`, with its `image` and the viewer's `mode`; and the filter, which is a `search`,
 * an `outcome` and a group of causes.
 * @typedef {Partial<Record<'case' | 'image' | 'mode' | 'search' | 'outcome' | 'cause', string>>
 * } Place
 */

const SCROLL_REST_MS = 100;
let scrollTimer = 0;

/** @type {() => void} */
let onMove = () => {};

/** @returns {Place} */
export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/**
 * The address of this place with some changes, of which `undefined` takes a part away.
 * @param {Place} changes
 */
export function link(changes, from = here()) {
  const parts = Object.entries({...from, ...changes}).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(parts).toString().replaceAll('%2F', '/')}`;
}

/** @param {string | undefined} key of a case, or none for the overview */
export const linkToCase = (key, from = here()) => link({case: key, image: undefined}, from);

function rememberScroll() {
  clearTimeout(scrollTimer);
  history.replaceState({scrollY}, '');
}

/** @returns {number | undefined} How far this place was scrolled, if it has been seen before. */
export const rememberedScroll = () => history.state?.scrollY;

/** @param {string} address Becomes a new entry of the history. */
export function go(address) {
  rememberScroll();
  history.pushState(null, '', address);
  onMove();
}

/** @param {Place} changes To the present entry of the history. The caller shows them. */
export const amend = changes => history.replaceState(history.state, '', link(changes));

/** @param {() => void} show Is called now, and after each move. */
export function followPlace(show) {
  onMove = () => {
    clearTimeout(scrollTimer);
    show();
  };
  history.scrollRestoration = 'manual';
  addEventListener('popstate', onMove);
  addEventListener('click', rememberScroll, {capture: true});
  addEventListener('scroll', () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(rememberScroll, SCROLL_REST_MS);
  });
  show();
}

/** The cases that pass the filter. A search looks in names and causes. */
export function listedCases() {
  const {search = '', outcome, cause} = here();
  /** @param {string} text */
  const matches = text => text.toLowerCase().includes(search.trim().toLowerCase());
  return cases.filter(it => (!outcome || it.outcome === outcome) &&
    (!cause || it.causes?.some(({group}) => group === cause)) &&
    (matches(it.name) || it.causes?.some(({change, group}) => matches(change) || matches(group))));
}
