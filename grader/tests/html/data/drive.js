// Added to a page by the tests, which then drive it as a reader would and print what they see.

/** @type {(selector: string) => HTMLElement} */
function find(selector) {
  const element = document.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`nothing matches ${selector}`);
  return element;
}

/** @type {(selector: string) => void} */
function click(selector) {
  find(selector).focus();
  find(selector).click();
}

/** @type {(board: string, index: number) => void} */
const clickSquare = (board, index) => click(`[data-board="${board}"] [data-index="${index}"]`);

/** @type {(key: string) => void} */
function press(key) {
  document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

/** @type {(selector: string, words: string) => void} Chooses the first option that has `words`. */
function choose(selector, words) {
  const list = /** @type {HTMLSelectElement} */ (find(selector));
  list.selectedIndex = [...list.options].findIndex(({ text }) => text.includes(words));
  list.dispatchEvent(new Event("change"));
}

/** @type {(selector: string) => string} */
const textOf = (selector) =>
  [...document.querySelectorAll(selector)].map(({ textContent }) => textContent).join("|");

/**
 * Replaces the page with a line for each thing that `steps` noted, and for any error.
 * @param {(note: (name: string, value: unknown) => void) => void} steps
 */
function drive(steps) {
  /** @type {string[]} */
  const lines = [];
  addEventListener("error", ({ message }) => lines.push(`error=${message}`));
  try {
    steps((name, value) => lines.push(`${name}=${value}`));
  } catch (error) {
    lines.push(`error=${error}`);
  }
  document.body.textContent = `\n${lines.map(encodeURIComponent).join("\n")}\n`;
}
