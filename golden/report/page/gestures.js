// The mouse and fingers on a pane. The wheel and a vertical swipe are left to scroll the page.

/** @import {Camera} from 'report/camera.js' */
/** @import {Point} from 'report/pictures.js' */
import {clamp, element} from 'report/dom.js';

/** A notch of a wheel zooms no more than a quick pinch on a touchpad, which comes as a wheel. */
const MOST_WHEEL = 40, ZOOM_PER_WHEEL = 0.01;

/**
 * @param {Element} pane
 * @param {MouseEvent} event
 */
function pointIn(pane, {clientX, clientY}) {
  const {left, top} = pane.getBoundingClientRect();
  return {x: clientX - left, y: clientY - top};
}

/**
 * @param {Point} a
 * @param {Point} b
 */
const apart = (a, b) => Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));

/**
 * @param {HTMLElement} pane
 * @param {Camera} camera
 * @param {(pointed: Point) => void} onChange Is given the point of the image under the pointer.
 */
export function followGestures(pane, camera, onChange) {
  /** @type {Map<number, Point>} */
  const held = new Map();
  pane.addEventListener('wheel', event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const still = camera.toImage(pointIn(pane, event));
    camera.zoomBy(Math.exp(-clamp(event.deltaY, -MOST_WHEEL, MOST_WHEEL) * ZOOM_PER_WHEEL), still);
    onChange(still);
  }, {passive: false});
  pane.addEventListener('dblclick', event => {
    const still = camera.toImage(pointIn(pane, event));
    camera.zoomBy(event.shiftKey ? 1 / 3 : 3, still);
    onChange(still);
  });
  pane.addEventListener('touchmove', event => {
    if (event.targetTouches.length > 1 && event.cancelable) event.preventDefault();
  }, {passive: false});
  pane.addEventListener('pointerdown', event => {
    if (event.button !== 0) return;
    pane.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pointIn(pane, event));
    onChange(camera.toImage(pointIn(pane, event)));
  });
  pane.addEventListener('pointermove', event => {
    const from = held.get(event.pointerId), to = pointIn(pane, event);
    if (from) {
      const other = [...held.values()].find(point => point !== from);
      if (other) {
        const between = {x: (from.x + other.x) / 2, y: (from.y + other.y) / 2};
        camera.zoomBy(apart(to, other) / apart(from, other), camera.toImage(between));
      }
      camera.pan({x: (to.x - from.x) / held.size, y: (to.y - from.y) / held.size});
      held.set(event.pointerId, to);
    }
    onChange(camera.toImage(to));
  });
  pane.addEventListener('pointerup', event => held.delete(event.pointerId));
  pane.addEventListener('pointercancel', event => held.delete(event.pointerId));
}

/**
 * The handle between the two images of the slider. Dragging it moves nothing else.
 * @param {(split: number) => void} onChange Is given a part of the pane's width, at once too.
 */
export function divider(onChange) {
  const node = element('div', {class: 'divider', role: 'slider', tabindex: 0,
    'aria-label': 'Divider between expected and actual'});
  let split = 0;
  /** @param {number} to */
  function move(to) {
    split = clamp(to, 0, 1);
    node.style.left = `${100 * split}%`;
    node.setAttribute('aria-valuenow', String(Math.round(100 * split)));
    onChange(split);
  }
  node.addEventListener('pointerdown', event => node.setPointerCapture(event.pointerId));
  node.addEventListener('pointermove', event => {
    const pane = node.parentElement;
    if (pane && node.hasPointerCapture(event.pointerId)) {
      move(pointIn(pane, event).x / pane.clientWidth);
    }
  });
  node.addEventListener('keydown', event => {
    const step = {ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1}[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    move(split + step * (event.shiftKey ? 5 : 1));
  });
  move(0.5);
  return node;
}
