// The images of a comparison, loaded, and the values of their pixels.

/** @import {Box, Comparison, Role} from 'report/data.js' */
/** @import {Texels} from 'report/png.js' */
import {embeddedImage, ROLES} from 'report/data.js';
import {decodePng, hasTexels} from 'report/png.js';

/**
 * @typedef {object} Picture
 * @property {ImageBitmap | HTMLImageElement} bitmap
 * @property {ImageData} [colors] As shown. A browser keeps those of a file beside the page secret.
 * @property {Texels} [texels]
 */
/** @typedef {Partial<Record<Role, Picture>>} Pictures */
/** @typedef {{x: number, y: number}} Point */

/**
 * @param {string} name Of an image in the page, or else beside it.
 * @param {boolean} needsValues If not, the browser decodes what it can, which is much quicker.
 * @returns {Promise<Picture>}
 */
async function loadPicture(name, needsValues) {
  const base64 = await embeddedImage(name);
  if (base64 && (needsValues || hasTexels(base64))) {
    const {colors, texels} = await decodePng(base64);
    return {bitmap: await createImageBitmap(colors), colors, texels};
  }
  const bitmap = new Image();
  bitmap.src = base64 ? `data:image/png;base64,${base64}` : `./${encodeURI(name)}`;
  return new Promise((resolve, reject) => {
    bitmap.onload = () => resolve({bitmap});
    bitmap.onerror = () => reject(new Error(`${name} is not beside this page`));
  });
}

/**
 * The fewest digits that tell a value from its neighbours among 32-bit floats.
 * @param {number} value
 */
function shortest(value) {
  for (let digits = 1; digits <= 9 && !Number.isSafeInteger(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

/**
 * Clamped to 8 bits, 2 and 500 look alike. So the colours of float and integer images are spread
 * over the range that they have together, with no alpha. Returns that range, if there are any.
 * @param {Picture[]} pictures
 */
async function spreadOverRange(pictures) {
  if (!pictures.some(({texels}) => texels)) return undefined;
  let low = 0, high = -Infinity;
  for (const {texels} of pictures) {
    texels?.forEach((value, at) => {
      if (at % 4 === 3 || !Number.isFinite(value)) return;
      low = Math.min(low, value);
      high = Math.max(high, value);
    });
  }
  if (high <= low) high = low + 1;
  for (const picture of pictures) {
    const {colors, texels} = picture;
    if (!colors || !texels) continue;
    texels.forEach((value, at) => {
      colors.data[at] = at % 4 === 3 ? 255 : 255 * (value - low) / (high - low);
    });
    picture.bitmap = await createImageBitmap(colors);
  }
  return {low: shortest(low), high: shortest(high)};
}

/** @param {Comparison} comparison */
export async function loadPictures(comparison, {needsValues = true} = {}) {
  /** @type {Pictures} */
  const pictures = {};
  await Promise.all(ROLES.map(async role => {
    const name = comparison[role];
    if (name) pictures[role] = await loadPicture(name, needsValues);
  }));
  return {pictures, range: await spreadOverRange(Object.values(pictures))};
}

/**
 * @param {Picture | undefined} picture
 * @param {Point} point
 * @param {ArrayLike<number> | undefined} values
 */
function read(picture, {x, y}, values) {
  const {width = 0, height = 0} = picture?.colors ?? {};
  if (!values || x < 0 || y < 0 || x >= width || y >= height) return undefined;
  const at = (y * width + x) * 4;
  return [values[at], values[at + 1], values[at + 2], values[at + 3]];
}

/**
 * @param {Picture | undefined} picture
 * @param {Point} point
 */
export const colorAt = (picture, point) => read(picture, point, picture?.colors?.data);

/**
 * @param {Picture | undefined} picture
 * @param {Point} point
 */
export const valuesAt = (picture, point) =>
  read(picture, point, picture?.texels)?.map(shortest) ?? colorAt(picture, point);

/**
 * @param {Pictures} pictures
 * @param {Point} point
 */
export function deltaAt({expected, actual}, point) {
  const was = valuesAt(expected, point), is = valuesAt(actual, point);
  return was && is?.map((value, channel) => {
    const delta = Object.is(value, was[channel]) ? 0 : value - was[channel];
    return Number.isInteger(delta) ? delta : Number(delta.toPrecision(9));
  });
}

/** The colours that `golden_draw_difference` marks pixels with. The others are grey. */
export const MARKS = [
  {color: [255, 0, 0], meaning: 'differs'},
  {color: [255, 190, 0], meaning: 'tolerated'},
  {color: [0, 110, 255], meaning: 'outside one image'},
];

/**
 * The changed pixel that is off by the most, outside some boxes. Tolerated ones come last.
 * @param {Pictures} pictures
 * @param {Box[]} seen
 * @returns {Point | undefined}
 */
export function largestChange({expected, actual, diff}, seen) {
  if (!diff?.colors) return undefined;
  const {data, width, height} = diff.colors;
  let found, most = -1;
  for (let y = 0, at = 0; y < height; y++) {
    const boxes = seen.filter(([, top, , tall]) => y >= top && y < top + tall);
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at] === data[at + 2]) continue;
      if (boxes.some(([left, , wide]) => x >= left && x < left + wide)) continue;
      const isTolerated = data[at + 1] === MARKS[1].color[1];
      const size = isTolerated ? 0 : 1 + distance(expected, actual, {x, y});
      if (size > most) [found, most] = [{x, y}, size];
    }
  }
  return found;
}

/**
 * @param {Picture | undefined} one
 * @param {Picture | undefined} other
 * @param {Point} point
 */
function distance(one, other, point) {
  const a = colorAt(one, point), b = colorAt(other, point);
  return a && b ? a.reduce((sum, value, channel) => sum + Math.abs(value - b[channel]), 0) : 0;
}
