// Builds elements and words. Strings only ever become text nodes, so nobody's text is markup.

/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {[number, number, number]} Shape */

/**
 * @param {string} name A tag and its classes, as in "p.faint".
 * @param {Record<string, string | number | false | (() => void)>} attributes Functions listen.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
function tag(name, attributes, ...children) {
  const [kind, ...classes] = name.split(".");
  const element = document.createElement(kind);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== false) element.setAttribute(key, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @param {string} key Names the button from one drawing to the next, so that it keeps the focus.
 * @param {string} words
 * @param {() => void} click
 * @returns {HTMLElement}
 */
function button(key, words, click) {
  return tag("button.action", { type: "button", "data-key": key, click }, words);
}

/**
 * @param {string} key
 * @param {string} label
 * @param {string[]} options
 * @param {number} chosen
 * @param {(index: number) => void} choose
 * @returns {HTMLElement}
 */
function menu(key, label, options, chosen, choose) {
  const list = /** @type {HTMLSelectElement} */ (
    tag("select", { "data-key": key }, options.map((words) => tag("option", {}, words)))
  );
  list.selectedIndex = chosen;
  list.addEventListener("change", () => choose(list.selectedIndex));
  return tag("label.menu", {}, label, list);
}

/**
 * Replaces what `parent` holds, and gives the focus back to the control with the same key.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 * @returns {void}
 */
function redraw(parent, children) {
  const focused = document.activeElement;
  const key = focused && parent.contains(focused) && focused.getAttribute("data-key");
  parent.replaceChildren(...tag("div", {}, children).childNodes);
  const again = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @type {(text: string) => Child[]} Sets what stands between backticks as code. */
const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? tag("code", {}, part) : part));

/** @type {(count: number, noun: string, plural?: string) => string} */
const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;

/** @type {(value: number, least: number, most: number) => number} */
const clamped = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(count: number) => number[]} */
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/** @type {(shape: Shape) => number} */
const sizeOf = (shape) => shape[0] * shape[1] * shape[2];

/** @type {(shape: Shape) => number} */
const rankOf = (shape) => (shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1);

/** @type {(position: Shape, shape: Shape) => number} */
const flatIndex = ([x, y, z], shape) => (z * shape[1] + y) * shape[0] + x;

/** @type {(shape: Shape) => string} */
const shapeText = (shape) => shape.slice(0, rankOf(shape)).join(" × ");

/**
 * "3" in a one-dimensional shape, else "(3, 1)" or "(3, 1, 0)".
 * @param {number} flat
 * @param {Shape} shape
 * @returns {string}
 */
function positionText(flat, shape) {
  const row = Math.floor(flat / shape[0]);
  const parts = [flat % shape[0], row % shape[1], Math.floor(row / shape[1])];
  return rankOf(shape) === 1 ? String(flat) : `(${parts.slice(0, rankOf(shape)).join(", ")})`;
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>}
 */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
