// Paints a picture in a pane. Zoomed in, it gets a grid, and then the values of its pixels.

/** @import {Box, Role} from 'report/data.js' */
/** @import {Camera} from 'report/camera.js' */
/** @import {Pictures, Point} from 'report/pictures.js' */
import {colorAt, deltaAt, valuesAt} from 'report/pictures.js';

/**
 * @typedef {object} View
 * @property {Camera} camera
 * @property {Pictures} pictures
 * @property {Box} [changed] Is outlined in the diff.
 * @property {Box} [blamed] Is outlined in every pane.
 * @property {Point} [cursor]
 */

const GRID_ZOOM = 12, OUTLINE_GAP = 3.5;
export const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/**
 * The least zoom that has room for values. Those of floats and integers are longer.
 * @param {Pictures} pictures
 */
export const valuesZoom = pictures => pictures.actual?.texels ? 88 : 56;

/**
 * Black or white: the one that reads best on a colour, as it shows over the pane's chequers.
 * @param {number[]} color
 */
function inkOn([red, green, blue, alpha]) {
  const behind = darkScheme.matches ? 44 : 242; // between the two --chequer colours of report.css
  const [r, g, b] = [red, green, blue]
    .map(value => ((behind + (value - behind) * alpha / 255) / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b < 0.18 ? '#fff' : '#000';
}

/** @param {number} value */
export const signed = value => `${value > 0 ? '+' : ''}${value}`;

/**
 * The channels that changed are bold. The diff has the deltas.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Role} role
 * @param {Point} pixel
 */
function paintValues(pen, {camera: {zoom}, pictures}, role, pixel) {
  const color = colorAt(pictures[role], pixel), delta = deltaAt(pictures, pixel);
  const hasChanged = delta?.some(value => value !== 0);
  const values =
    role === 'diff' ? hasChanged && delta?.map(signed) : valuesAt(pictures[role], pixel);
  if (!color || !values) return;
  pen.fillStyle = inkOn(color);
  values.forEach((value, channel) => {
    const weight = delta && delta[channel] !== 0 ? 'bold' : 'normal';
    pen.font = `${weight} ${Math.min(zoom / 5, 14)}px ui-monospace, monospace`;
    pen.fillText(`${'RGBA'[channel]} ${value}`, (pixel.x + 0.1) * zoom,
      (pixel.y + 0.26 + 0.21 * channel) * zoom, 0.84 * zoom);
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Role} role
 * @param {{width: number, height: number}} size Of the picture.
 */
function paintPixels(pen, view, role, size) {
  const {zoom, visible: [x, y, width, height]} = view.camera;
  const left = Math.max(0, Math.floor(x)), right = Math.min(size.width, Math.ceil(x + width));
  const top = Math.max(0, Math.floor(y)), bottom = Math.min(size.height, Math.ceil(y + height));
  if (left >= right || top >= bottom) return;
  pen.fillStyle = '#8885';
  for (let column = left; column <= right; column++) {
    pen.fillRect(Math.round(column * zoom), top * zoom, 1, (bottom - top) * zoom);
  }
  for (let row = top; row <= bottom; row++) {
    pen.fillRect(left * zoom, Math.round(row * zoom), (right - left) * zoom, 1);
  }
  for (let row = top; zoom >= valuesZoom(view.pictures) && row < bottom; row++) {
    for (let column = left; column < right; column++) {
      paintValues(pen, view, role, {x: column, y: row});
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} box In CSS pixels.
 * @param {string} color
 */
export function outline(pen, [x, y, width, height], color, gap = OUTLINE_GAP) {
  for (const {style, thickness} of [{style: '#fff', thickness: 3}, {style: color, thickness: 1}]) {
    pen.strokeStyle = style;
    pen.lineWidth = thickness;
    pen.strokeRect(Math.round(x) - gap, Math.round(y) - gap, Math.round(width) + 2 * gap,
      Math.round(height) + 2 * gap);
  }
}

/**
 * Clears a canvas, and gives it a pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} size In CSS pixels, which the pen then uses.
 */
export function startPainting(canvas, {width, height}) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Role} role
 * @param {number} from Where it begins and ends, as parts of the pane's width.
 */
export function paint(pen, view, role, from = 0, to = 1) {
  const {camera: {pane, visible, zoom}, changed, blamed, cursor} = view;
  const bitmap = view.pictures[role]?.bitmap;
  if (!bitmap) return;
  /** @param {number[]} box */
  const zoomed = box => box.map(value => value * zoom);
  pen.save();
  pen.beginPath();
  pen.rect(from * pane.width, 0, (to - from) * pane.width, pane.height);
  pen.clip();
  // The chequers behind the canvas mean transparency, so they show only under the picture.
  pen.fillStyle = getComputedStyle(pen.canvas).color;
  pen.fill();
  pen.translate(Math.round(-visible[0] * zoom), Math.round(-visible[1] * zoom));
  pen.clearRect(0, 0, bitmap.width * zoom, bitmap.height * zoom);
  pen.imageSmoothingEnabled = zoom < 1;
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(bitmap, 0, 0, bitmap.width * zoom, bitmap.height * zoom);
  if (zoom >= GRID_ZOOM) paintPixels(pen, view, role, bitmap);
  if (changed && role === 'diff' && zoom < GRID_ZOOM) outline(pen, zoomed(changed), '#c62828');
  if (blamed) outline(pen, zoomed(blamed), '#7c3aed');
  if (cursor) outline(pen, zoomed([cursor.x, cursor.y, 1, 1]), '#000', 1.5);
  pen.restore();
}
