// The page of one case: its causes, its images, its details and its counters.

/** @import {Box, Case, Cause, Comparison} from 'report/data.js' */
import {countersCard, tiersCard} from 'report/counters.js';
import {cases, detailLines, isFailure} from 'report/data.js';
import {badge, button, clamp, counted, element, grouped, hint, section} from 'report/dom.js';
import {loadPictures} from 'report/pictures.js';
import {amend, go, here, linkToCase, listedCases} from 'report/place.js';
import {tickBox} from 'report/ticks.js';
import {Viewer} from 'report/viewer.js';

const MOST_OPEN_CAUSES = 4;

/** @param {Case} it From a failure, next and previous lead only to failures. */
function navigation(it) {
  const listed = listedCases();
  const peers = (listed.includes(it) ? listed : cases)
    .filter(other => isFailure(other) === isFailure(it));
  const at = peers.indexOf(it);
  /** @param {string} label @param {string} key @param {Case | undefined} to */
  function step(label, key, to) {
    const node = button(label, key, () => to && go(linkToCase(to.key)));
    node.disabled = !to;
    return node;
  }
  return element('nav', {},
    element('a', {href: linkToCase(undefined), title: 'All cases (Escape)'}, '← All'),
    element('span', {class: 'hint position'}, `${grouped(at + 1)} of ${grouped(peers.length)}`),
    element('div', {class: 'joined'},
      step('Previous', 'k', peers[at - 1]), step('Next', 'j', peers[at + 1])),
    it.option && element('label', {class: 'accept', title: 'Accept (x)'}, tickBox(it), 'Accept'));
}

/** @param {Comparison} comparison */
const paintersOf = ({painters}) => painters.length > 0 && element('div', {class: 'painters'},
  hint('No cause is known. These painted the changed region, and may not have changed:'),
  element('ul', {}, painters.map(line => element('li', {}, line))));

/** The images of a case, of which one at a time is in a viewer. */
class Gallery {
  /** @type {Viewer | undefined} */
  viewer;

  #stage = element('div');
  #shown = new AbortController();
  #images;
  #tabs;

  /**
   * @param {Comparison[]} images
   * @param {AbortSignal} closed
   */
  constructor(images, closed) {
    this.#images = images;
    this.#tabs = images.map(({title, pixels}, at) => element('button',
      {type: 'button', click: () => this.show(at)},
      title, pixels > 0 && element('small', {}, ` ${counted(pixels, 'pixel')}`)));
    this.node = element('section', {class: 'card'},
      element('div', {class: 'tabs', role: 'group', 'aria-label': 'Images'}, this.#tabs),
      this.#stage);
    closed.addEventListener('abort', () => this.#shown.abort());
  }

  /** @param {number} wanted */
  async show(wanted) {
    const at = clamp(Math.trunc(wanted) || 0, 0, this.#images.length - 1);
    const comparison = this.#images[at];
    amend({image: at ? String(at) : undefined});
    this.#tabs.forEach((tab, other) => {
      tab.setAttribute('aria-pressed', String(other === at));
      tab.setAttribute('aria-keyshortcuts', {[at - 1]: '[', [at + 1]: ']'}[other] ?? '');
    });
    const tab = this.#tabs[at];
    tab.parentElement?.scrollTo({left: tab.offsetLeft - tab.offsetWidth});
    this.#shown.abort();
    this.viewer = undefined;
    const {signal} = this.#shown = new AbortController();
    const shown = await this.#view(comparison, signal)
      .catch(error => [hint(`The image cannot be shown: ${error.message}.`)]);
    if (signal.aborted) return;
    this.#stage.replaceChildren(element('div', {}, shown, paintersOf(comparison)));
  }

  /**
   * @param {string | undefined} title Of an image.
   * @param {Box} box
   */
  async blame(title, box) {
    await this.show(this.#images.findIndex(image => image.title === title));
    this.viewer?.blame(box);
    this.viewer?.node.scrollIntoView({block: 'nearest'});
  }

  /**
   * @param {Comparison} comparison
   * @param {AbortSignal} closed
   */
  async #view(comparison, closed) {
    if (!comparison.actual) return [hint('Its run kept no images: it had no --report.')];
    const {pictures, range} = await loadPictures(comparison);
    if (closed.aborted) return [];
    this.viewer = new Viewer(comparison, pictures, closed);
    return [
      !pictures.expected && hint(comparison.pixels > 0
        ? 'Only the first images of a case are kept with their goldens.'
        : 'This image has no golden yet.'),
      range && element('p', {class: 'hint range'},
        `Black is ${range.low} and white is ${range.high}. Alpha is only in the values.`),
      this.viewer.node,
      !pictures.actual?.colors && hint(`The page had no room for ${comparison.actual}. `,
        'It is shown from the file beside the page, whose values a browser does not give out.'),
    ];
  }
}

/**
 * @param {Cause[]} causes
 * @param {Gallery | undefined} gallery
 */
function causesCard(causes, gallery) {
  const items = causes.map(({change, image, box}) => element('li', {},
    element('span', {}, change),
    gallery && box && element('button',
      {type: 'button', class: 'quiet', click: () => gallery.blame(image, box)}, 'Show')));
  const rest = items.splice(MOST_OPEN_CAUSES);
  return section(causes.length > 1 ? 'Causes, the likeliest first' : 'Cause',
    element('ol', {class: 'causes'}, items),
    rest.length > 0 && element('details', {},
      element('summary', {}, counted(rest.length, 'more cause')),
      element('ol', {class: 'causes', start: MOST_OPEN_CAUSES + 1}, rest)));
}

/** @param {Case} it */
function whyNotAcceptable(it) {
  if (it.option || !isFailure(it) || !(it.frames || it.replacements)) return undefined;
  return element('p', {class: 'card warning'}, it.replacements
    ? 'This cannot be accepted: its goldens are not below the folder that the check started in.'
    : 'This cannot be accepted: new goldens would not make it pass.');
}

/**
 * `ready` settles when the images have their room on the page.
 * @param {Case} it
 * @param {AbortSignal} closed
 */
export function casePage(it, closed) {
  const gallery = it.images?.length ? new Gallery(it.images, closed) : undefined;
  const lines = detailLines(it);
  const details = (lines.length > 0 || !it.causes) &&
    section('Details', element('pre', {}, lines.join('\n') || 'Nothing to report.'));
  const node = element('article', {},
    navigation(it),
    element('h1', {tabindex: -1}, badge(it.outcome), it.name),
    whyNotAcceptable(it),
    it.causes && causesCard(it.causes, gallery),
    // Unless its images are all that is wrong with it, the words come first.
    it.option ? [gallery?.node, details] : [details, gallery?.node],
    element('div', {class: 'tables'}, countersCard(it), tiersCard(it.frames)));
  return {node, ready: gallery?.show(Number(here().image))};
}
