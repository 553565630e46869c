// The arrays of a launch, with what became of each element and what the picked thread touched.

/** @type {[string, string, string][]} A style, a glyph and words, in the order of ElementState. */
const STATES = [
  ["right", "✓", "right"],
  ["wrong", "×", "wrong"],
  ["unwritten", "?", "never written"],
  ["twice", "2", "written by several threads"],
  ["padding", "–", "padding"],
  ["spoilt", "#", "padding that was changed"],
];

/** @type {(array: TracedArray, index: number) => string} */
function elementText({ name, rowLength, length }, index) {
  const text = `${name}[${index}]`;
  if (!rowLength || index < 0 || index >= length) return text;
  return `${text} (row ${Math.floor(index / rowLength)}, column ${index % rowLength})`;
}

/** @type {(output: OutputData | undefined, index: number) => string[] | undefined} */
function stateOf(output, index) {
  const runs = output?.runs ?? [];
  for (let i = 0; i < runs.length; i += 2) if (index < runs[i + 1]) return STATES[runs[i]];
  return undefined;
}

/** @type {(launch: TracedLaunch, array: TracedArray, index: number) => Look} */
function elementLook(launch, array, index) {
  const name = elementText(array, index);
  if (index < 0 || index >= array.length) {
    const words = `${name}: outside the array, which has ${counted(array.length, "element")}`;
    const hit = launch.strays.get(array)?.has(index);
    return { style: hit ? "stray" : "void", glyph: hit ? "!" : "", words };
  }
  const { output } = array;
  const state = stateOf(output, index);
  if (!output || !state) return { style: "plain", glyph: "", words: name };
  const [style, glyph, meaning] = state;
  const [expected, got] = [output.expected, output.got].map((of) => of[index - output.first_value]);
  let values = "";
  if (expected !== undefined && style !== "padding" && style !== "spoilt") {
    values = `; expected ${expected}${style === "unwritten" ? "" : `, got ${got}`}`;
  }
  return { style, glyph, words: `${name}: ${meaning}${values}` };
}

/** @type {(pick: Choice, array: TracedArray) => Map<number, Access[]>} */
function touchedElements(pick, array) {
  const own = pick.ofElement ? [] : pick.accesses.filter(({ step }) => step.site.array === array);
  const touched = new Map();
  for (const access of own) {
    for (let index = access.first; index <= access.last; ++index) {
      if (!touched.has(index)) touched.set(index, []);
      touched.get(index).push(access);
    }
  }
  return touched;
}

/**
 * The whole array in one bar: where the trouble is, and where the board is looking.
 * @param {TracedArray} array
 * @param {{low: number, high: number, anchor: number}} board
 * @returns {HTMLElement}
 */
function overview({ length, output }, { low, high, anchor }) {
  const percent = (/** @type {number} */ count) => `${(100 * count) / (high - low)}%`;
  /** @type {(style: string, start: number, end: number) => HTMLElement} */
  const stretch = (style, start, end) =>
    tag(`i.${style}`, { style: `left:${percent(start - low)};width:${percent(end - start)}` });
  const bar = tag(output ? "div.overview.right" : "div.overview", { "aria-hidden": "true" });
  const runs = output?.runs ?? [];
  let drawnTo = -Infinity;
  for (let i = 0; i < runs.length; i += 2) {
    const [style] = STATES[runs[i]];
    const [start, end] = [runs[i - 1] ?? 0, runs[i + 1]];
    if (style === "right" || style === "padding" || end - drawnTo < length / 400) continue;
    bar.append(stretch(style, start, end));
    drawnTo = end;
  }
  const known = runs[runs.length - 1] ?? length;
  if (known < length) bar.append(stretch("plain", known, length));
  if (low < 0) bar.append(stretch("stray", low, 0));
  if (high > length) bar.append(stretch("stray", length, high));
  bar.append(tag("b", { style: `left:${percent(anchor - low)}` }));
  return bar;
}

/** @type {(array: TracedArray) => number} A small image is best seen whole. */
function rowsToShow({ rowLength, output, space }) {
  if (rowLength > 0) return output ? 20 : 8;
  return space === "shared" ? 8 : 3;
}

/** @type {(pick: Choice, array: TracedArray, windows: Map<string, BoardWindow>) => HTMLElement} */
function arrayBoard(pick, array, windows) {
  const touched = touchedElements(pick, array);
  const picked = pick.place?.array === array ? pick.place.index : undefined;
  const nearby = pick.launch
    .byThread(pick.block, pick.thread)
    .find(({ step }) => step.site.array === array);
  const anchor = picked ?? nearby?.first ?? 0;
  let [low, high] = [Math.min(0, anchor), Math.max(array.length, anchor + 1)];
  for (const index of pick.launch.strays.get(array) ?? []) {
    [low, high] = [Math.min(low, index), Math.max(high, index + 1)];
  }
  const facts = [
    counted(array.length, "element"),
    array.rowLength > 0 && `in rows of ${array.rowLength}`,
    array.space === "shared" && "shared: this block's own copy",
    array.space === "constant" && "constant",
  ];
  const board = drawBoard(
    {
      key: array.key,
      heading: [tag("code", {}, array.name), tag("small", {}, facts.filter(Boolean).join(", "))],
      label: `array ${array.name}`,
      low,
      high,
      width: array.rowLength || WARP,
      columns: WARP,
      rows: rowsToShow(array),
      anchor,
      picked: picked !== undefined,
      rowLabel: (first) => `[${first}]`,
      look: (index) => {
        const look = elementLook(pick.launch, array, index);
        const accesses = touched.get(index);
        if (!accesses) return index === picked ? { ...look, glyph: look.glyph || "●" } : look;
        const words = `${look.words}; the picked thread ${verbsOf(accesses)} it`;
        return { style: `${look.style}.touched`, glyph: lettersOf(accesses), words };
      },
      pick: (index) => pick.pickElement(array, index),
    },
    windows,
  );
  if (board.querySelector(".pager")) board.append(overview(array, { low, high, anchor }));
  return board;
}

/** @type {(pick: Choice, windows: Map<string, BoardWindow>) => Child[]} */
function arrayBoards(pick, windows) {
  const boards = pick.arrays
    .filter((array) => array.output || pick.launch.strays.has(array))
    .map((array) => arrayBoard(pick, array, windows));
  const key = legend(boards, [
    ["touched", "R", "the picked thread read it (W: wrote, A: atomic)"],
    ...STATES,
    ["stray", "!", "touched, but outside the array"],
  ]);
  return [...boards, key];
}
