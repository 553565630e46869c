// A board of squares to pick from: blocks, threads or elements. It shows a window on any number.

/** @typedef {{style: string, glyph: string, words: string}} Look */
/**
 * @typedef {object} Board
 * @property {string} key
 * @property {Child[]} heading
 * @property {string} label
 * @property {number} low The first index.
 * @property {number} high One past the last.
 * @property {number} width The length of a row.
 * @property {number} columns The most to show.
 * @property {number} rows The most to show.
 * @property {number} anchor The index that must be in view, and takes the keyboard's focus.
 * @property {boolean} picked Whether the anchor is picked.
 * @property {(first: number) => string} rowLabel
 * @property {(index: number) => Look} look
 * @property {(index: number) => void} pick
 */
/** @typedef {{row: number, column: number, rows: number, columns: number}} BoardWindow */

/**
 * Stays where it was while the anchor is in view, so that squares do not move under the pointer.
 * @param {Board} board
 * @param {BoardWindow | undefined} before
 * @returns {BoardWindow}
 */
function windowOn(board, before) {
  const top = Math.floor(board.low / board.width);
  const bottom = Math.ceil(board.high / board.width);
  const rows = Math.min(board.rows, bottom - top);
  const columns = Math.min(board.columns, board.width);
  const row = Math.floor(board.anchor / board.width);
  const column = board.anchor - row * board.width;
  /** @type {(start: number | undefined, at: number, size: number) => number} */
  const follow = (start, at, size) =>
    start !== undefined && at >= start && at < start + size ? start : at - Math.floor(size / 2);
  return {
    rows,
    columns,
    row: clamped(follow(before?.row, row, rows), top, bottom - rows),
    column: clamped(follow(before?.column, column, columns), 0, board.width - columns),
  };
}

/** @type {(board: Board, index: number) => void} */
const pickNearest = (board, index) => board.pick(clamped(index, board.low, board.high - 1));

/** @type {(board: Board, view: BoardWindow, event: KeyboardEvent) => void} */
function moveOnBoard(board, view, event) {
  /** @type {Record<string, number>} */
  const moves = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -board.width,
    ArrowDown: board.width,
    PageUp: -board.width * view.rows,
    PageDown: board.width * view.rows,
    Home: -Infinity,
    End: Infinity,
  };
  if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  pickNearest(board, board.anchor + moves[event.key]);
}

/** @type {(board: Board, index: number) => HTMLElement} */
function square(board, index) {
  if (index < board.low || index >= board.high) return tag("span", {});
  const { style, glyph, words } = board.look(index);
  const isAnchor = index === board.anchor;
  const attributes = {
    type: "button",
    title: words,
    "aria-label": words,
    "aria-pressed": String(isAnchor && board.picked),
    tabindex: isAnchor ? 0 : -1,
    "data-index": index,
    "data-key": isAnchor && board.key,
    click: () => board.pick(index),
  };
  const element = tag(`button.square.${style}`, attributes, glyph);
  // The square that is clicked becomes the anchor, and so must keep the focus.
  element.addEventListener("focus", () => element.setAttribute("data-key", board.key));
  return element;
}

/** @type {(board: Board, view: BoardWindow) => HTMLElement} */
function pager(board, view) {
  const stride = board.width * view.rows;
  const field = /** @type {HTMLInputElement} */ (
    tag("input", { type: "number", value: board.anchor, "data-key": `${board.key}-field` })
  );
  field.addEventListener("change", () => {
    if (Number.isFinite(field.valueAsNumber)) pickNearest(board, Math.trunc(field.valueAsNumber));
  });
  return tag(
    "span.pager",
    {},
    button(`${board.key}-back`, "‹ back", () => pickNearest(board, board.anchor - stride)),
    tag("label", {}, "go to ", field),
    button(`${board.key}-on`, "on ›", () => pickNearest(board, board.anchor + stride)),
  );
}

/**
 * @param {Board} board
 * @param {Map<string, BoardWindow>} windows Where each board stood when it was last drawn.
 * @returns {HTMLElement}
 */
function drawBoard(board, windows) {
  const view = windowOn(board, windows.get(board.key));
  windows.set(board.key, view);
  const squares = tag("div.squares", { role: "group", "aria-label": board.label });
  squares.style.setProperty("--columns", String(view.columns));
  squares.addEventListener("keydown", (event) => moveOnBoard(board, view, event));
  for (const row of upTo(view.rows)) {
    const first = (view.row + row) * board.width + view.column;
    squares.append(tag("span.row-label", { "aria-hidden": "true" }, board.rowLabel(first)));
    squares.append(...upTo(view.columns).map((column) => square(board, first + column)));
  }
  const whole = view.rows * view.columns >= board.high - board.low;
  return tag(
    "div.board",
    { "data-board": board.label },
    tag("div.board-head", {}, tag("h3", {}, board.heading), !whole && pager(board, view)),
    squares,
  );
}

/**
 * Explains only the kinds of square that `boards` show.
 * @param {HTMLElement[]} boards
 * @param {[string, string, string][]} entries A style, its glyph and its meaning.
 * @returns {HTMLElement}
 */
function legend(boards, entries) {
  const items = entries
    .filter(([style]) => boards.some((board) => board.querySelector(`.square.${style}`)))
    .map(([style, glyph, words]) => tag("li", {}, tag(`span.square.${style}`, {}, glyph), words));
  return tag("ul.legend", {}, items);
}
