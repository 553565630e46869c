// A slider over one thread's steps: its line, its variables, and shared memory at each barrier.

/** @typedef {{name: number, length: number, row_length: number, elements: number[]}} SharedArray */
/** @typedef {{step: number, arrays: SharedArray[]}} BarrierData */
/**
 * @typedef {object} ThreadSteps Names and values are indices in `texts`.
 * @property {number} kernel
 * @property {number} launch
 * @property {Shape} grid
 * @property {Shape} block
 * @property {ThreadPosition} position
 * @property {number} first_step How many are left out before these.
 * @property {boolean} is_whole
 * @property {number | null} finding_step
 * @property {number} more_barriers
 * @property {number[][]} steps File, line, function, depth; then name, value and 1 if it changed.
 * @property {BarrierData[]} barriers
 * @property {string[]} texts
 */

/** @type {(value: unknown) => string} A value of the JSON report, as in C. */
function valueText(value) {
  if (value === null) return "?";
  if (typeof value !== "object") return String(value);
  const parts = Array.isArray(value)
    ? value.map(valueText)
    : Object.entries(value).map(([name, field]) => `${name} = ${valueText(field)}`);
  return `{${parts.join(", ")}}`;
}

/** @type {(name: string, text: string, changed?: boolean) => HTMLElement} */
const variableChip = (name, text, changed) =>
  tag(changed ? "li.changed" : "li", {}, tag("code", {}, tag("b", {}, name), ` = ${text}`));

/** @type {(finding: Finding, sources: Source[]) => Child[]} */
function findingValues({ values, origins, kernel, other_thread }, sources) {
  const chips = Object.entries(values ?? {})
    .filter(([name, value]) => value !== `${name} + 0`)
    .map(([name, value]) => variableChip(name, valueText(value)));
  /** @type {(at: Shape) => string} */
  const indexText = (at) => (at[2] ? `(${at.join(", ")})` : at[1] ? `(${at[0]}, ${at[1]})` : `${at[0]}`);
  const causes = (origins ?? []).map((origin) => {
    const { block_idx, thread_idx } = origin.thread;
    const launch = origin.kernel === kernel ? "" : `${origin.kernel}, `;
    const who = `${launch}block ${indexText(block_idx)}, thread ${indexText(thread_idx)}`;
    const what = origin.kind === "nan" ? "NaN" : origin.kind;
    const words = `The ${what} first arose in ${who}: ${origin.message}.`;
    return tag("div.origin", {}, tag("p", {}, words), quotedLine(origin, sources));
  });
  const whose = other_thread ? "The variables of side 1 there" : "Its variables there";
  return [
    chips.length > 0 && tag("p.faint", {}, `${whose}:`),
    chips.length > 0 && tag("ul.variables", { "aria-label": whose }, chips),
    ...causes,
  ];
}

/** @type {(array: SharedArray, before: SharedArray | undefined, texts: string[]) => HTMLElement} */
function sharedTable({ name, length, row_length, elements }, before, texts) {
  const columns = row_length > 0 && row_length <= 64 ? row_length : 8;
  const rows = upTo(Math.ceil(elements.length / columns)).map((row) => {
    const cells = elements.slice(row * columns, (row + 1) * columns).map((element, column) => {
      const earlier = before?.elements[row * columns + column];
      const changed = texts[element] !== "?" && earlier !== element;
      const style = texts[element] === "?" ? "td.faint" : changed ? "td.changed" : "td";
      const number = Number(texts[element]);
      const short = Number.isFinite(number) && !Number.isInteger(number);
      return tag(style, { title: texts[element] }, short ? String(Number(number.toPrecision(4))) : texts[element]);
    });
    const label = columns === row_length ? `[${row}]` : String(row * columns);
    return tag("tr", {}, tag("th", { scope: "row" }, label), cells);
  });
  const size = counted(length, "element");
  const kept = elements.length < length ? `the first ${elements.length} of ${size}` : size;
  return tag(
    "div.shared-array",
    {},
    tag("h3", {}, tag("code", {}, texts[name]), tag("small", {}, kept)),
    tag("div", { tabindex: 0, role: "group", "aria-label": texts[name] }, tag("table", {}, rows)),
  );
}

/** @type {(thread: ThreadSteps, step: number, go: (step: number) => void) => Child[]} */
function sharedView({ barriers, more_barriers, steps, texts }, step, go) {
  if (barriers.length === 0) return [];
  const index = barriers.filter((barrier) => barrier.step <= step).length - 1;
  const barrier = barriers[index];
  const earlier = barriers.filter((each) => each.step < step).pop();
  const later = barriers[index + 1];
  const title = barrier
    ? `Shared memory at barrier ${index + 1} of ${barriers.length}, line ${steps[barrier.step][1]}`
    : "Shared memory: no barrier yet";
  const left = `Left out of this page: ${counted(more_barriers, "later barrier")}.`;
  return [
    tag(
      "div.panel-head",
      {},
      tag("h2", {}, title),
      button("earlier-barrier", "◀ Barrier", () => go(earlier?.step ?? step)),
      button("later-barrier", "Barrier ▶", () => go(later?.step ?? step)),
    ),
    ...(barrier?.arrays ?? []).map((array, i) => sharedTable(array, barriers[index - 1]?.arrays[i], texts)),
    barrier && tag("p.faint", {}, "Bold has changed since the barrier before, and ? was never written."),
    !later && more_barriers > 0 && tag("p.omissions", {}, left),
  ];
}

/** @type {(thread: ThreadSteps, step: number, sources: Map<string, Child[][]>) => Child[]} */
function stepView({ steps, texts, finding_step }, step, sources) {
  const [file, line, name, , ...variables] = steps[step];
  const lines = sources.get(texts[file]) ?? [];
  const first = clamped(line - 4, 1, Math.max(1, lines.length - 8));
  const rows = lines.slice(first - 1, first + 8).map((code, i) =>
    tag(
      first + i === line ? "div.line.current" : "div.line",
      { "aria-current": first + i === line && "step" },
      tag("span.number", {}, String(first + i)),
      tag("code", {}, code.map((part) => (part instanceof Node ? part.cloneNode(true) : part))),
    ),
  );
  const chips = upTo(variables.length / 3).map((i) =>
    variableChip(texts[variables[3 * i]], texts[variables[3 * i + 1]], variables[3 * i + 2] === 1),
  );
  const words = [`After line ${line} of ${texts[file]}, in `, tag("code", {}, texts[name]), ":"];
  const mark = step === finding_step && tag("span.chip.error", {}, "✗ the finding is here");
  return [
    tag("div.excerpt", {}, rows),
    tag("p.after", {}, words, " ", mark),
    chips.length > 0 ? tag("ul.variables", {}, chips) : tag("p.faint", {}, "No variable has a value."),
  ];
}

/** @type {(thread: ThreadSteps, sources: Map<string, Child[][]>) => Child[]} */
function threadSlider(thread, sources) {
  const { steps, first_step, is_whole } = thread;
  const slider = /** @type {HTMLInputElement} */ (
    tag("input", { type: "range", min: 0, max: steps.length - 1, "aria-label": "Step", "data-key": "step" })
  );
  const count = tag("output", {});
  const view = tag("div.step", {});
  const shared = tag("div.shared", {});
  /** @type {(wanted: number) => void} */
  const go = (wanted) => {
    const step = clamped(wanted, 0, steps.length - 1);
    slider.value = String(step);
    count.textContent = `Step ${first_step + step + 1} of ${first_step + steps.length}${is_whole ? "" : " or more"}`;
    slider.setAttribute("aria-valuetext", `${count.textContent}, line ${steps[step][1]}`);
    redraw(view, stepView(thread, step, sources));
    redraw(shared, sharedView(thread, step, go));
  };
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  go(thread.finding_step ?? 0);
  const back = button("step-back", "◀ Back", () => go(slider.valueAsNumber - 1));
  const forward = button("step-forward", "Forward ▶", () => go(slider.valueAsNumber + 1));
  const kept = `This page has steps ${first_step + 1} to ${first_step + steps.length} only.`;
  return [
    tag("div.slider", {}, back, slider, forward, count),
    view,
    shared,
    (first_step > 0 || !is_whole) && tag("p.omissions", {}, kept),
  ];
}

/** @type {(threads: ThreadSteps[], sources: Source[]) => Child} */
function stepsPanel(threads, sources) {
  if (threads.length === 0) return null;
  const lines = new Map(sources.map(({ file, text }) => [file, highlightedLines(text.replace(/\n$/, ""))]));
  const names = threads.map(({ texts, kernel, launch, grid, block, position }) => {
    const blockText = positionText(flatIndex(position.block_idx, grid), grid);
    const threadText = positionText(flatIndex(position.thread_idx, block), block);
    return `block ${blockText}, thread ${threadText} of ${texts[kernel]} (launch ${launch})`;
  });
  const body = tag("div", {});
  const show = (/** @type {number} */ index) => redraw(body, threadSlider(threads[index], lines));
  const first = Math.max(0, threads.findIndex(({ finding_step }) => finding_step !== null));
  show(first);
  const others = "For another thread, run `trace` with `--block-idx`, `--thread-idx` and `--html`.";
  return tag(
    "section.panel.steps",
    {},
    tag("div.panel-head", {}, tag("h2", {}, "Step by step"), menu("stepped-thread", "Thread ", names, first, show)),
    body,
    tag("p.faint", {}, prose(others)),
  );
}
