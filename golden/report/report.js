// Draws the report from the results and images embedded in the page. Users' text only ever
// becomes a text node.

const results = JSON.parse(document.getElementById('results').textContent);
const embedded = new Map([...document.querySelectorAll('script[type="image/png"]')]
  .map(script => [script.dataset.name, script]));
const WORST_FIRST = ['broken', 'failed', 'updated', 'skipped', 'passed'];
const BLINK_MS = 450, GRID_ZOOM = 12, VALUES_ZOOM = 48, MAX_ZOOM = 96;

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

// The inflated data of a PNG's first chunk of this name, past its first `skipped` bytes.
async function inflateChunk(file, name, skipped) {
  const view = new DataView(file.buffer);
  for (let at = 8; at < file.length; at += 12 + view.getUint32(at)) {
    if (String.fromCharCode(...file.subarray(at + 4, at + 8)) !== name) continue;
    const data = file.subarray(at + 8, at + 8 + view.getUint32(at));
    const packed = new Blob([data.subarray(skipped)]).stream();
    const inflated = new Response(packed.pipeThrough(new DecompressionStream('deflate')));
    return {first: data[0], bytes: new Uint8Array(await inflated.arrayBuffer())};
  }
  return null;
}

// The exact values of a float or integer image, which its file has as 16 planes of bytes; or null.
async function decodeTexels(file) {
  const chunk = await inflateChunk(file, 'teXL', 1);
  if (!chunk) return null;
  const count = chunk.bytes.length / 16, bytes = new Uint8Array(chunk.bytes.length);
  for (let plane = 0, from = 0; plane < 16; plane++) {
    for (let texel = 0; texel < count; texel++) bytes[texel * 16 + plane] = chunk.bytes[from++];
  }
  return new [Float32Array, Int32Array, Uint32Array][chunk.first - 1](bytes.buffer);
}

// The fewest digits that tell a value from its neighbours among 32-bit floats.
function shortest(value) {
  for (let digits = 1; digits <= 9 && !Number.isSafeInteger(value); digits++) {
    if (Math.fround(value.toPrecision(digits)) === value) return +value.toPrecision(digits);
  }
  return value;
}

// A canvas premultiplies, which loses the values of translucent pixels, so the PNG is decoded
// here. Assay wrote it: 8-bit RGBA, not interlaced, with a single IDAT chunk.
async function decode(name) {
  const file = Uint8Array.from(atob(embedded.get(name).textContent), c => c.charCodeAt(0));
  const header = new DataView(file.buffer);
  const width = header.getUint32(16), height = header.getUint32(20);
  const rows = (await inflateChunk(file, 'IDAT', 0)).bytes;
  const stride = width * 4, data = new Uint8Array(stride * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    const filter = rows[from++];
    for (let x = 0; x < stride; x++, to++) {
      const left = x >= 4 ? data[to - 4] : 0, up = y ? data[to - stride] : 0;
      const corner = x >= 4 && y ? data[to - stride - 4] : 0;
      data[to] = rows[from++] + predict(filter, left, up, corner);
    }
  }
  const texels = await decodeTexels(file);
  const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(data), width));
  const read = (values, x, y) => [...values.subarray(y * stride + x * 4, y * stride + x * 4 + 4)];
  const image = {width, height, texels, bitmap, shown: data};
  image.shownAt = (x, y) => read(image.shown, x, y);
  image.at = (x, y) => x >= 0 && y >= 0 && x < width && y < height
    ? read(texels ?? data, x, y).map(shortest) : null;
  return image;
}

// Clamped to 8 bits, 2 and 500 look alike. So the colours of such images are spread over the range
// that they have together, with no alpha. Returns that range in words, or '' if none has texels.
async function spreadOverRange(images) {
  const exact = images.filter(image => image?.texels);
  let low = 0, high = -Infinity;
  for (const {texels} of exact) {
    texels.forEach((value, at) => {
      if (at % 4 < 3 && Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    });
  }
  if (!(high > low)) high = low + 1;
  for (const image of exact) {
    image.shown = Uint8ClampedArray.from(image.texels,
      (value, at) => at % 4 < 3 ? 255 * (value - low) / (high - low) : 255);
    image.bitmap = await createImageBitmap(new ImageData(image.shown, image.width));
  }
  return exact.length ? `Black is ${shortest(low)} and white is ${shortest(high)}. Alpha is only in the values.` : '';
}

function predict(filter, left, up, corner) {
  if (filter < 4) return filter === 0 ? 0 : filter === 1 ? left : filter === 2 ? up : left + up >> 1;
  const toLeft = Math.abs(up - corner), toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

// Shows the images of one comparison. All panes share one pan and zoom.
class Viewer {
  constructor(entry, images) {
    Object.assign(this, {entry, images, split: 0.5, blinked: false});
    this.width = Math.max(...Object.values(images).map(image => image.width));
    this.height = Math.max(...Object.values(images).map(image => image.height));
    this.panes = element('div', {class: 'panes'});
    this.readout = element('p', {class: 'readout'}, 'Point at a pixel for its values. Scroll to zoom, drag to pan.');
    this.slider = element('input', {type: 'range', min: 0, max: 1, step: 'any', value: 0.5,
      'aria-label': 'Split', input: () => { this.split = +this.slider.value; this.draw(); }});
    const modes = images.expected ? ['side by side', 'slider', 'blink', 'diff'] : ['actual'];
    this.buttons = modes.map(mode => element('button', {click: () => this.show(mode)}, mode));
    const zoomToChange = () => this.frame(...entry.box, 4);
    this.node = element('div', {class: 'viewer'},
      element('div', {class: 'controls'}, ...this.buttons, this.slider, element('span', {class: 'gap'}),
        element('button', {click: () => this.fit()}, 'fit'),
        entry.pixels ? element('button', {click: zoomToChange}, 'zoom to change') : ''),
      this.panes, this.readout);
    setInterval(() => this.blink(), BLINK_MS);
    new ResizeObserver(() => this.draw()).observe(this.panes);
    this.show(modes[0]);
  }

  show(mode) {
    this.mode = mode;
    this.slider.hidden = mode !== 'slider';
    for (const button of this.buttons) button.setAttribute('aria-pressed', button.textContent === mode);
    const roles = mode === 'side by side' ? ['expected', 'actual', 'diff'] : [mode];
    this.panes.replaceChildren(...roles.map(role => element('figure', {'data-role': role},
      element('figcaption'),
      element('canvas', {pointermove: event => this.point(event), wheel: event => this.wheel(event)}))));
    this.draw();
  }

  blink() {
    this.blinked = !this.blinked;
    if (this.mode === 'blink') this.draw();
  }

  fit() {
    this.frame(0, 0, this.width, this.height, 0);
  }

  frame(x, y, width, height, margin) {
    const {clientWidth, clientHeight} = this.panes.querySelector('canvas');
    const zoom = Math.min(MAX_ZOOM, clientWidth / (width + margin), clientHeight / (height + margin));
    this.view = {x: x + width / 2, y: y + height / 2, zoom: zoom > 1 ? Math.floor(zoom) : zoom};
    this.draw();
  }

  toImage(canvas, x, y) {
    const {view} = this;
    return [view.x + (x - canvas.clientWidth / 2) / view.zoom,
            view.y + (y - canvas.clientHeight / 2) / view.zoom];
  }

  wheel(event) {
    event.preventDefault();
    const {view} = this, [x, y] = this.toImage(event.target, event.offsetX, event.offsetY);
    const zoom = Math.min(MAX_ZOOM, Math.max(0.02, view.zoom * (event.deltaY < 0 ? 1.25 : 0.8)));
    const kept = view.zoom / zoom;
    this.view = {x: x + (view.x - x) * kept, y: y + (view.y - y) * kept, zoom};
    this.draw();
  }

  point(event) {
    if (event.buttons) {
      this.view.x -= event.movementX / this.view.zoom;
      this.view.y -= event.movementY / this.view.zoom;
      this.draw();
    }
    const [x, y] = this.toImage(event.target, event.offsetX, event.offsetY).map(Math.floor);
    const was = this.images.expected?.at(x, y), is = this.images.actual.at(x, y);
    const delta = was && is && is.map((value, channel) => +(value - was[channel]).toPrecision(10));
    const parts = Object.entries({expected: was, actual: is, delta}).filter(([, values]) => values);
    this.readout.textContent = [`(${x}, ${y})`, ...parts.map(([name, values]) => `${name} ${values.join(' ')}`)].join('    ');
  }

  draw() {
    for (const figure of this.panes.children) {
      const [caption, canvas] = figure.children, role = figure.dataset.role;
      if (!canvas.clientWidth) return;
      if (!this.view) return this.fit();
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      const shown = role === 'blink' ? (this.blinked ? 'actual' : 'expected') : role;
      caption.textContent = role === 'slider' ? 'expected | actual' : shown;
      if (role === 'slider') {
        const split = canvas.clientWidth * this.split;
        this.paint(canvas, this.images.expected, 0, split - 1);
        this.paint(canvas, this.images.actual, split + 1, canvas.clientWidth);
      } else {
        this.paint(canvas, this.images[shown], 0, canvas.clientWidth);
      }
    }
  }

  // Paints an image between two columns of the canvas, with a grid and values when zoomed in.
  paint(canvas, image, left, right) {
    const pen = canvas.getContext('2d'), {zoom} = this.view;
    const [originX, originY] = this.toImage(canvas, 0, 0);
    const [endX, endY] = this.toImage(canvas, right, canvas.clientHeight);
    pen.save();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.beginPath();
    pen.rect(left, 0, right - left, canvas.clientHeight);
    pen.clip();
    pen.translate(Math.round(-originX * zoom), Math.round(-originY * zoom));
    pen.imageSmoothingEnabled = zoom < 1;
    pen.drawImage(image.bitmap, 0, 0, image.width * zoom, image.height * zoom);
    pen.strokeStyle = '#8886';
    pen.font = `${Math.floor(zoom / 5)}px ui-monospace, monospace`;
    for (let y = Math.floor(originY); zoom >= GRID_ZOOM && y < endY; y++) {
      for (let x = Math.floor(originX); x < endX; x++) {
        const pixel = image.at(x, y);
        if (pixel) pen.strokeRect(x * zoom, y * zoom, zoom, zoom);
        if (!pixel || zoom < VALUES_ZOOM || image === this.images.diff) continue;
        const [red, green, blue, alpha] = image.shownAt(x, y);
        pen.fillStyle = alpha > 127 && red + 2 * green + blue < 500 ? '#fff' : '#000';
        pixel.forEach((value, channel) => pen.fillText(`${'RGBA'[channel]} ${value}`,
          (x + 0.15) * zoom, (y + 0.26 + 0.21 * channel) * zoom, 0.8 * zoom));
      }
    }
    if (image === this.images.diff && this.entry.pixels) {
      const [x, y, width, height] = this.entry.box.map(value => value * zoom);
      pen.strokeStyle = '#c62828';
      pen.strokeRect(x - 3.5, y - 3.5, width + 7, height + 7);
    }
    pen.restore();
  }
}

async function comparison(entry) {
  const roles = ['expected', 'actual', 'diff'].filter(role => embedded.has(entry[role]));
  const section = element('section', {}, element('h2', {}, entry.title));
  if (roles.length) {
    const decoded = await Promise.all(roles.map(async role => [role, await decode(entry[role])]));
    const images = Object.fromEntries(decoded);
    const range = await spreadOverRange([images.expected, images.actual]);
    section.append(new Viewer(entry, images).node, range && element('p', {class: 'hint range'}, range));
  } else if (entry.actual) {
    section.append(element('p', {class: 'hint'}, `The image is ${entry.actual}, beside this page.`));
  }
  if (entry.painters.length) {
    section.append(element('div', {class: 'hint'}, 'The changed region was painted by'),
      element('ul', {class: 'painters'}, ...entry.painters.map(line => element('li', {}, line))));
  }
  return section;
}

function table(title, headings, rows) {
  const body = element('tbody');
  for (const cells of rows) body.append(element('tr', {}, ...cells));
  return element('section', {}, element('h2', {}, title), element('div', {class: 'scroller'},
    element('table', {}, element('thead', {}, element('tr', {},
      ...headings.map(heading => element('th', {}, heading)))), body)));
}

function counterTable(counters) {
  const cell = (value, attributes) => element('td', attributes, value ?? 'absent');
  return table('Counters', ['frame', 'counter', 'expected', 'actual', 'change'], counters.map(counter => {
    const change = counter.actual - counter.expected;
    const numeric = typeof counter.actual === 'number' && typeof counter.expected === 'number';
    return [cell(counter.frame), cell(counter.name), cell(counter.expected), cell(counter.actual),
      cell(numeric ? (change > 0 ? '+' : '') + change : 'changed', {class: counter.passed ? 'better' : 'worse'})];
  }));
}

// One row per root, and one column per run of frames in which no tier changes.
function tierTimeline(frames) {
  const runs = [];
  for (const {frame, tiers = {}} of frames) {
    const key = JSON.stringify(tiers);
    if (runs.at(-1)?.key === key) runs.at(-1).last = frame;
    else runs.push({key, tiers, first: frame, last: frame});
  }
  const roots = [...new Set(runs.flatMap(run => Object.keys(run.tiers)))];
  const tierCell = tier => element('td', {'data-tier': tier}, tier);
  const span = run => run.first === run.last ? run.first : `${run.first}–${run.last}`;
  return roots.length ? table('Tiers', ['frame', ...runs.map(span)], roots.map(root => [element('td', {}, root),
    ...runs.map(run => tierCell(Object.hasOwn(run.tiers, root) ? run.tiers[root] : ''))])) : '';
}

async function fill(card, result) {
  card.append(element('pre', {}, result.details || 'Nothing to report.'));
  for (const entry of result.images ?? []) card.append(await comparison(entry));
  if (result.counters) card.append(counterTable(result.counters));
  if (result.frames) card.append(tierTimeline(result.frames));
}

// A card is filled when it is first opened; the first few failures start open.
function caseCard(result, place) {
  const card = element('details', {class: 'case', 'data-name': result.name},
    element('summary', {}, element('span', {class: `badge ${result.outcome}`}, result.outcome), result.name));
  card.addEventListener('toggle', () => fill(card, result), {once: true});
  card.open = place < 10 && ['broken', 'failed'].includes(result.outcome);
  return card;
}

document.title = document.querySelector('h1').textContent = results.name;
document.getElementById('totals').append(...WORST_FIRST.filter(outcome => results.totals[outcome])
  .map(outcome => element('span', {class: `badge ${outcome}`}, `${results.totals[outcome]} ${outcome}`)));
const cards = WORST_FIRST.flatMap(outcome => results.cases.filter(result => result.outcome === outcome))
  .map(caseCard);
for (const card of cards) document.querySelector('main').append(card);
document.getElementById('search').addEventListener('input', ({target}) => {
  for (const card of cards) card.hidden = !card.dataset.name.toLowerCase().includes(target.value.toLowerCase());
});
