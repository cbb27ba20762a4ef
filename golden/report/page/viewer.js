// Shows the pictures of one comparison. All its panes share one camera and one cursor.

/** @import {Box, Comparison, Role} from 'report/data.js' */
/** @import {View} from 'report/paint.js' */
/** @import {Pictures, Point} from 'report/pictures.js' */
import {Camera} from 'report/camera.js';
import {ROLES} from 'report/data.js';
import {button, clamp, element, hint} from 'report/dom.js';
import {divider, followGestures} from 'report/gestures.js';
import {darkScheme, paint, signed, startPainting, valuesZoom} from 'report/paint.js';
import {deltaAt, largestChange, MARKS, valuesAt} from 'report/pictures.js';
import {amend, here} from 'report/place.js';

/** @typedef {Role | 'slider' | 'blink'} Content What one pane shows. */

/** @type {{name: string, label: string, panes: Content[]}[]} */
const MODES = [
  {name: 'side', label: 'Side by side', panes: ROLES},
  {name: 'slider', label: 'Slider', panes: ['slider']},
  {name: 'blink', label: 'Blink', panes: ['blink']},
  {name: 'diff', label: 'Diff', panes: ['diff']},
];

/** @type {Record<string, Point | undefined>} */
const ARROWS = {
  ArrowLeft: {x: -1, y: 0}, ArrowRight: {x: 1, y: 0},
  ArrowUp: {x: 0, y: -1}, ArrowDown: {x: 0, y: 1},
};

const BLINK_MS = 450, LONG_STEP = 10, BOX_MARGIN = 4;

function legend() {
  const entries = [...MARKS, {color: [200, 200, 200], meaning: 'the same, faded'}];
  return element('p', {class: 'legend'}, 'In the diff:', entries.map(({color, meaning}) =>
    element('span', {}, element('i', {style: `background: rgb(${color})`}), meaning)));
}

export class Viewer {
  /** @type {View} */
  #view;

  /** @type {{content: Content, canvas: HTMLCanvasElement, caption: HTMLElement}[]} */
  #panes = [];

  /** @type {Box[]} What "Zoom to change" has shown so far. */
  #seen = [];

  #split = 0;
  #blinksActual = false;
  #divider = divider(split => {
    this.#split = split;
    this.#draw();
  });
  #modeButtons = MODES.map(({name, label}, at) => button(label, String(at + 1), () => {
    amend({mode: name});
    this.#showMode();
  }));
  #figures = element('div', {class: 'panes', tabindex: 0, role: 'application',
    'aria-label': 'The images. Arrow keys move from pixel to pixel.'});
  #readout = element('dl', {class: 'readout', 'aria-live': 'polite'});
  #zoomLabel = element('output', {class: 'zoom', 'aria-live': 'off'});

  /**
   * @param {Comparison} comparison
   * @param {Pictures} pictures
   * @param {AbortSignal} closed
   */
  constructor(comparison, pictures, closed) {
    const bitmaps = Object.values(pictures).map(({bitmap}) => bitmap);
    const width = Math.max(...bitmaps.map(it => it.width));
    const height = Math.max(...bitmaps.map(it => it.height));
    const changed = comparison.box[2] > 0 ? comparison.box : undefined;
    this.#view = {camera: new Camera({width, height}), pictures, changed};
    this.#figures.style.setProperty('--aspect', `${width} / ${height}`);
    this.node = element('div', {class: 'viewer'}, this.#controls(), this.#readout, this.#figures,
      pictures.diff && legend(),
      hint('Ctrl + wheel, a pinch or a double click zooms, and dragging pans. ',
        'With the images focused (v), arrow keys move from pixel to pixel.'));
    this.#figures.addEventListener('keydown', event => this.#moveCursor(event));

    const resizes = new ResizeObserver(() => this.#measure());
    const blinks = setInterval(() => this.#blink(), BLINK_MS);
    resizes.observe(this.#figures);
    darkScheme.addEventListener('change', () => this.#draw(), {signal: closed});
    closed.addEventListener('abort', () => {
      resizes.disconnect();
      clearInterval(blinks);
    });
    this.#showMode();
  }

  /** @param {Box} box Is outlined, and fills the panes. */
  blame(box) {
    this.#view.blamed = box;
    this.#fitBox(box);
  }

  #controls() {
    const {camera, changed, pictures} = this.#view;
    /** @param {number} factor */
    const zoomBy = factor => {
      const {cursor} = this.#view;
      camera.zoomBy(factor, cursor ? {x: cursor.x + 0.5, y: cursor.y + 0.5} : camera.center);
      this.#draw();
    };
    return element('div', {class: 'controls'},
      pictures.expected && element('div', {class: 'joined'}, this.#modeButtons),
      element('div', {class: 'joined'},
        button('Fit', 'f', () => {
          camera.fit();
          this.#seen = [];
          this.#draw();
        }),
        changed && button('Fit change', 'b', () => this.#fitBox(changed)),
        pictures.diff?.colors && button('Zoom to change', 'z', () => this.#zoomToChange())),
      element('div', {class: 'joined'},
        button('−', '-', () => zoomBy(1 / 2)), button('+', '+', () => zoomBy(2))),
      this.#zoomLabel);
  }

  #showMode() {
    const mode = MODES.find(({name}) => name === here().mode) ?? MODES[0];
    MODES.forEach((it, at) => this.#modeButtons[at].setAttribute('aria-pressed', `${it === mode}`));
    /** @type {Content[]} */
    const contents = this.#view.pictures.expected ? mode.panes : ['actual'];
    this.#panes = contents.map(content => ({
      content, canvas: element('canvas', {'data-content': content}), caption: element('figcaption'),
    }));
    this.#figures.replaceChildren(...this.#panes.map(({content, canvas, caption}) => {
      followGestures(canvas, this.#view.camera, point => this.#pointAt(point));
      return element('figure', {}, caption,
        element('div', {class: 'pane'}, canvas, content === 'slider' && this.#divider));
    }));
    this.#measure();
  }

  #measure() {
    const {width, height} = this.#panes[0].canvas.getBoundingClientRect();
    if (width > 0) this.#view.camera.resize({width: Math.floor(width), height: Math.floor(height)});
    this.#draw();
    this.#showValues();
  }

  #blink() {
    this.#blinksActual = !this.#blinksActual;
    if (this.#panes[0].content === 'blink') this.#draw();
  }

  /** @param {Box} box */
  #fitBox([x, y, width, height]) {
    const margin = BOX_MARGIN + Math.max(width, height) / 10;
    this.#view.camera.fit([x - margin, y - margin, width + 2 * margin, height + 2 * margin]);
    this.#seen = [];
    this.#draw();
  }

  /** Goes to the values of the largest change; and when repeated, of the largest not yet seen. */
  #zoomToChange() {
    const {camera, pictures, changed} = this.#view;
    let pixel = largestChange(pictures, this.#seen);
    if (!pixel) pixel = largestChange(pictures, this.#seen = []);
    if (!pixel) return;
    const zoom = valuesZoom(pictures), [x, y, width, height] = changed ?? [0, 0, Infinity, 0];
    const fits = width * zoom <= camera.pane.width && height * zoom <= camera.pane.height;
    camera.lookAt(fits ? {x: x + width / 2, y: y + height / 2}
                       : {x: pixel.x + 0.5, y: pixel.y + 0.5}, zoom);
    camera.reveal(pixel);
    this.#seen.push(camera.visible);
    this.#figures.focus({preventScroll: true});
    this.#panes[0].canvas.scrollIntoView({block: 'nearest'});
    this.#pointAt(pixel);
  }

  /** @param {KeyboardEvent} event */
  #moveCursor(event) {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.defaultPrevented) return;
    event.preventDefault();
    const {camera, cursor} = this.#view, step = event.shiftKey ? LONG_STEP : 1;
    const pixel = this.#nearestPixel(
      cursor ? {x: cursor.x + arrow.x * step, y: cursor.y + arrow.y * step} : camera.center);
    camera.reveal(pixel);
    this.#pointAt(pixel);
  }

  /** @param {Point} point */
  #nearestPixel({x, y}) {
    const {width, height} = this.#view.camera.image;
    return {x: clamp(Math.floor(x), 0, width - 1), y: clamp(Math.floor(y), 0, height - 1)};
  }

  /** @param {Point} point */
  #pointAt(point) {
    this.#view.cursor = this.#nearestPixel(point);
    this.#draw();
    this.#showValues();
  }

  #showValues() {
    const {pictures, cursor} = this.#view;
    const values = {
      pixel: cursor && [`(${cursor.x}, ${cursor.y})`],
      expected: cursor && valuesAt(pictures.expected, cursor),
      actual: cursor && valuesAt(pictures.actual, cursor),
      delta: cursor && deltaAt(pictures, cursor)?.map(signed),
    };
    this.#readout.replaceChildren(...Object.entries(values).map(([name, channels]) =>
      element('div', {}, element('dt', {}, name), element('dd', {}, channels?.join(' ') ?? '–'))));
  }

  #draw() {
    for (const {content, canvas, caption} of this.#panes) {
      const view = this.#view, pen = startPainting(canvas, view.camera.pane);
      this.#zoomLabel.value = `${Math.round(100 * view.camera.zoom)}%`;
      if (content === 'slider') {
        paint(pen, view, 'expected', 0, this.#split);
        paint(pen, view, 'actual', this.#split, 1);
        caption.replaceChildren(this.#label('expected'), this.#label('actual'));
      } else {
        const blinked = this.#blinksActual ? 'actual' : 'expected';
        const role = content === 'blink' ? blinked : content;
        paint(pen, view, role);
        caption.replaceChildren(this.#label(role));
      }
    }
  }

  /** @param {Role} role */
  #label(role) {
    const bitmap = role !== 'diff' && this.#view.pictures[role]?.bitmap;
    return element('span', {}, element('b', {}, role),
      bitmap && ` ${bitmap.width} × ${bitmap.height}`);
  }
}
