// What html.c embedded in the page: the results, the accept command's words, and the images.

/** @typedef {'broken' | 'failed' | 'updated' | 'skipped' | 'passed'} Outcome */
/** @typedef {'expected' | 'actual' | 'diff'} Role */
/** @typedef {[x: number, y: number, width: number, height: number]} Box */
/** @typedef {Record<string, number>} Sums */
/** @typedef {{frame: number, tiers?: Record<string, string>} & Record<string, unknown>} Frame */
/** @typedef {{change: string, group: string, image?: string, box?: Box}} Cause */

/**
 * One image of a case against its golden. The roles are names of files in the report.
 * @typedef {Partial<Record<Role, string>> &
 *     {title: string, pixels: number, size_differs: boolean, box: Box, painters: string[]}
 * } Comparison
 */

/**
 * @typedef {object} CounterChange
 * @property {number} frame
 * @property {string} name
 * @property {unknown} expected
 * @property {unknown} actual
 * @property {boolean} passed
 */

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {Outcome} outcome
 * @property {string} [details]
 * @property {string} [section]
 * @property {Cause[]} [causes]
 * @property {Comparison[]} [images]
 * @property {CounterChange[]} [counters]
 * @property {Frame[]} [frames]
 * @property {{all?: Sums}} [costs]
 * @property {{all?: Sums}} [stored_costs]
 * @property {{to: string, was?: string, is?: string}[]} [replacements]
 */

/** @typedef {{group: string, summary: string, cases: string[]}} CauseGroup */

/**
 * @typedef {Result & {key: string, option: string}} Case `key` is its name, made unique. `option`
 *     chooses it in `assay accept`, and is empty if it cannot be accepted.
 */

/** @param {string} id */
const readJson = id => JSON.parse(document.getElementById(id)?.textContent ?? '');

/** @type {{name: string, cases: Result[], causes?: CauseGroup[]}} */
const results = readJson('results');

/**
 * `command` accepts the report from where it was written, and `place` says where to run it.
 * @type {{command: string, place: string, options: string[]}}
 */
export const acceptance = readJson('acceptance');

export const suiteName = results.name;
export const causeGroups = results.causes ?? [];

/** @type {Outcome[]} The worst first. */
export const OUTCOMES = ['broken', 'failed', 'updated', 'skipped', 'passed'];

/** @type {Role[]} */
export const ROLES = ['expected', 'actual', 'diff'];

/** @param {Result} result */
export const isFailure = result => result.outcome === 'broken' || result.outcome === 'failed';

/** @type {Map<string, Case>} */
export const caseByKey = new Map();
results.cases.forEach((result, at) => {
  let key = result.name;
  while (caseByKey.has(key)) key += '+';
  caseByKey.set(key, {...result, key, option: acceptance.options[at]});
});

/** The cases, the worst first, but those of one section together. */
export const cases = (() => {
  const {compare} = new Intl.Collator('en', {numeric: true});
  const ranked = [...caseByKey.values()].sort((a, b) =>
    OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) || compare(a.name, b.name));
  return [...bySection(ranked).values()].flat();
})();

/** @param {Case[]} some */
export function bySection(some) {
  /** @type {Map<string, Case[]>} */
  const sections = new Map(some.map(it => [it.section ?? '', []]));
  for (const it of some) sections.get(it.section ?? '')?.push(it);
  return sections;
}

/**
 * The lines of a case's details, less the paths of its images and what the page lists apart.
 * @param {Result} result
 */
export function detailLines(result) {
  const hasPainters = result.images?.some(image => image.painters.length);
  return (result.details ?? '').split('\n').filter(line => line &&
    !/^ {2}(expected|actual|diff) .*\.\1\.png$/s.test(line) &&
    !(result.causes && /^ {2}(cause: |further causes )/.test(line)) &&
    !(hasPainters && line.startsWith('  painted by ')));
}

const POLL_MS = 40;

/**
 * An image of the report in base64, or null if the page had no room for it. The images come last,
 * so that the page works while the browser is still reading them.
 * @param {string} name
 */
export async function embeddedImage(name) {
  while (document.readyState === 'loading' && !document.getElementById(name)?.nextSibling) {
    await new Promise(resolve => setTimeout(resolve, POLL_MS));
  }
  return document.getElementById(name)?.textContent ?? null;
}
