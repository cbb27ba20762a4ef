// Small pictures for the overview. None is decoded until it comes near the screen.

/** @import {Comparison, Role} from 'report/data.js' */
import {ROLES} from 'report/data.js';
import {clamp, element} from 'report/dom.js';
import {outline, startPainting} from 'report/paint.js';
import {loadPictures} from 'report/pictures.js';

/** As in report.css. */
const SIZE = {width: 80, height: 52};

/** In pixels of the image, so that a speck is still seen among its surroundings. */
const LEAST_CLOSE_UP = 24;

/** @type {WeakMap<Element, Comparison>} */
const waiting = new WeakMap();

const nearScreen = new IntersectionObserver(entries => {
  for (const {target, isIntersecting} of entries) {
    const comparison = waiting.get(target);
    if (!isIntersecting || !comparison) continue;
    nearScreen.unobserve(target);
    fill(target, comparison);
  }
}, {rootMargin: '300px'});

/**
 * Expected and actual are close-ups of the change. The diff is whole, and shows where that is.
 * @param {ImageBitmap | HTMLImageElement} image
 * @param {Comparison} comparison
 * @param {Role} role
 */
function thumbnail(image, {box, size_differs}, role) {
  const [x, y, width, height] = box, isClose = role !== 'diff' && width > 0 && !size_differs;
  /** @param {number} wide @param {number} tall */
  const zoomFor = (wide, tall) => Math.min(SIZE.width / wide, SIZE.height / tall);
  const whole = zoomFor(image.width, image.height);
  const close = zoomFor(Math.max(1.3 * width, LEAST_CLOSE_UP), 1.3 * height);
  const zoom = isClose ? Math.max(whole, close) : whole;
  /** @param {number} middle @param {number} extent @param {number} room */
  const offset = (middle, extent, room) => extent * zoom <= room
    ? (room - extent * zoom) / 2 : clamp(room / 2 - middle * zoom, room - extent * zoom, 0);
  const canvas = element('canvas', {title: role}), pen = startPainting(canvas, SIZE);
  pen.translate(offset(x + width / 2, image.width, SIZE.width),
    offset(y + height / 2, image.height, SIZE.height));
  pen.imageSmoothingEnabled = zoom < 1;
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(image, 0, 0, image.width * zoom, image.height * zoom);
  const isSmall = width > 0 && 2 * width < image.width && 2 * height < image.height;
  if (role === 'diff' && isSmall) outline(pen, box.map(value => value * zoom), '#c62828', 2.5);
  return canvas;
}

/**
 * @param {Element} node
 * @param {Comparison} comparison
 */
async function fill(node, comparison) {
  const loaded = await loadPictures(comparison, {needsValues: false}).catch(() => undefined);
  node.append(...ROLES.map(role => {
    const bitmap = loaded?.pictures[role]?.bitmap;
    return bitmap ? thumbnail(bitmap, comparison, role)
                  : element('span', {class: 'gap'}, `no ${role}`);
  }));
}

/** @param {Comparison} comparison */
export function thumbnails(comparison) {
  const node = element('span', {class: 'thumbnails', 'aria-hidden': 'true'});
  waiting.set(node, comparison);
  nearScreen.observe(node);
  return node;
}
