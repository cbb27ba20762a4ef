// Which part of an image the panes of a viewer show. It never lets the image out of sight.

/** @import {Box} from 'report/data.js' */
/** @import {Point} from 'report/pictures.js' */
import {clamp} from 'report/dom.js';

/** @typedef {{width: number, height: number}} Size */

const MOST_ZOOM = 160;

export class Camera {
  /** CSS pixels for each pixel of the image. */
  zoom = 1;

  /** @type {Point} In the image. */
  center = {x: 0, y: 0};

  /** @type {Size} */
  pane = {width: 1, height: 1};

  /** @type {Box | undefined} What stays fitted to the pane, until the reviewer zooms or pans. */
  #aim;

  /** @param {Size} image */
  constructor(image) {
    this.image = image;
    this.fit();
  }

  /** @param {Size} pane */
  resize(pane) {
    this.pane = pane;
    if (this.#aim) this.fit(this.#aim);
    else this.lookAt(this.center, this.zoom);
  }

  /** @param {Box} box */
  fit(box = [0, 0, this.image.width, this.image.height]) {
    const [x, y, width, height] = box;
    this.lookAt({x: x + width / 2, y: y + height / 2}, this.#zoomFor({width, height}));
    this.#aim = box;
  }

  /**
   * @param {Point} center
   * @param {number} zoom
   */
  lookAt({x, y}, zoom) {
    const {image, pane} = this;
    this.#aim = undefined;
    this.zoom = clamp(zoom, this.#zoomFor(image), MOST_ZOOM);
    const reachX = Math.min(pane.width / this.zoom, image.width) / 2;
    const reachY = Math.min(pane.height / this.zoom, image.height) / 2;
    this.center =
      {x: clamp(x, reachX, image.width - reachX), y: clamp(y, reachY, image.height - reachY)};
  }

  /**
   * @param {number} factor
   * @param {Point} still The point of the image that stays where it is.
   */
  zoomBy(factor, still) {
    const {center, zoom} = this, least = this.#zoomFor(this.image);
    if (zoom * factor <= least) {
      this.fit();
      return;
    }
    const kept = zoom / Math.min(zoom * factor, MOST_ZOOM);
    this.lookAt(
      {x: still.x + (center.x - still.x) * kept, y: still.y + (center.y - still.y) * kept},
      zoom * factor);
  }

  /** @param {Point} drag In CSS pixels. */
  pan(drag) {
    const {center, zoom} = this;
    if (zoom === this.#zoomFor(this.image)) return;
    this.lookAt({x: center.x - drag.x / zoom, y: center.y - drag.y / zoom}, zoom);
  }

  /** @param {Point} pixel Is brought into view, by the shortest way. */
  reveal({x, y}) {
    const [left, top, width, height] = this.visible;
    const beyondX = clamp(left, x + 1 - width, x) - left;
    const beyondY = clamp(top, y + 1 - height, y) - top;
    if (beyondX || beyondY) this.pan({x: -beyondX * this.zoom, y: -beyondY * this.zoom});
  }

  /** @returns {Box} */
  get visible() {
    const width = this.pane.width / this.zoom, height = this.pane.height / this.zoom;
    return [this.center.x - width / 2, this.center.y - height / 2, width, height];
  }

  /** @param {Point} point In the pane. */
  toImage({x, y}) {
    const [left, top] = this.visible;
    return {x: left + x / this.zoom, y: top + y / this.zoom};
  }

  /**
   * The largest zoom that fits. One that enlarges is whole on the screen, so all pixels are alike.
   * @param {Size} size
   */
  #zoomFor({width, height}) {
    const zoom = Math.min(this.pane.width / width, this.pane.height / height, MOST_ZOOM);
    return zoom > 1 ? Math.floor(zoom * devicePixelRatio) / devicePixelRatio : zoom;
  }
}
