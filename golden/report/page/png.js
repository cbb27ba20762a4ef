// Decodes Assay's own PNGs: 8-bit RGBA, not interlaced. A canvas cannot do it, since it
// premultiplies, which loses the values of translucent pixels.

/** @typedef {Float32Array | Int32Array | Uint32Array} Texels */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const SIGNATURE_SIZE = 8, CHUNK_FRAME_SIZE = 12, TEXEL_SIZE = 16;
const TEXEL_CHUNK = 'teXL';

/**
 * @param {Bytes} file
 * @param {string} name
 */
function chunksNamed(file, name) {
  const view = new DataView(file.buffer), chunks = [];
  for (let at = SIGNATURE_SIZE; at < file.length; at += CHUNK_FRAME_SIZE + view.getUint32(at)) {
    if (String.fromCharCode(...file.subarray(at + 4, at + 8)) === name) {
      chunks.push(file.subarray(at + 8, at + 8 + view.getUint32(at)));
    }
  }
  return chunks;
}

/** @param {Bytes[]} pieces */
async function inflate(pieces) {
  const stream = new Blob(pieces).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {number} filter
 * @param {number} left
 * @param {number} up
 * @param {number} corner
 */
function predict(filter, left, up, corner) {
  switch (filter) {
    case 0: return 0;
    case 1: return left;
    case 2: return up;
    case 3: return (left + up) >> 1;
  }
  const toLeft = Math.abs(up - corner), toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}

/**
 * @param {Bytes} rows
 * @param {number} stride
 * @param {number} height
 */
function unfilter(rows, stride, height) {
  const bytes = new Uint8Array(stride * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    const filter = rows[from++];
    for (let x = 0; x < stride; x++, to++) {
      const left = x >= 4 ? bytes[to - 4] : 0, up = y ? bytes[to - stride] : 0;
      const corner = x >= 4 && y ? bytes[to - stride - 4] : 0;
      bytes[to] = rows[from++] + predict(filter, left, up, corner);
    }
  }
  return new Uint8ClampedArray(bytes.buffer);
}

/**
 * The exact values of a float or integer image. Its chunk has the type, then 16 planes of bytes.
 * @param {Bytes} chunk
 * @returns {Promise<Texels>}
 */
async function decodeTexels(chunk) {
  const planes = await inflate([chunk.subarray(1)]), bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < TEXEL_SIZE; plane++) {
    for (let to = plane; to < bytes.length; to += TEXEL_SIZE) bytes[to] = planes[from++];
  }
  return new [Float32Array, Int32Array, Uint32Array][chunk[0] - 1](bytes.buffer);
}

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @param {string} base64 */
export const hasTexels = base64 => chunksNamed(bytesOf(base64), TEXEL_CHUNK).length > 0;

/** @param {string} base64 */
export async function decodePng(base64) {
  const file = bytesOf(base64), header = new DataView(file.buffer);
  const width = header.getUint32(16), height = header.getUint32(20);
  const rows = await inflate(chunksNamed(file, 'IDAT')), [texels] = chunksNamed(file, TEXEL_CHUNK);
  return {
    colors: new ImageData(unfilter(rows, width * 4, height), width),
    texels: texels ? await decodeTexels(texels) : undefined,
  };
}
