// The roofline: how near each launch comes to what the card's memory and arithmetic allow.

/**
 * @typedef {object} Work
 * @property {string} name
 * @property {number} seconds
 * @property {number} flops
 * @property {number} dram_bytes
 * @property {number} peak_flops
 * @property {number} peak_dram_bytes
 */
/** @typedef {Work & {number: number, is_model: boolean}} Point */

const PLOT = { width: 520, height: 330, left: 58, right: 506, top: 14, bottom: 284 };

/**
 * As `tag`, for SVG.
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function svgTag(name, attributes, ...children) {
  const [kind, ...classes] = name.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", kind);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** @type {(value: number) => string} */
const threeDigits = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** @type {(value: number) => string} As in "3.35 T", to go before a unit. */
function withPrefix(value) {
  const step = clamped(Math.floor(Math.log10(value) / 3 + 1e-9), 0, 5);
  return `${threeDigits(value / 1000 ** step)} ${["", "k", "M", "G", "T", "P"][step]}`;
}

/** @type {(share: number) => string} */
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

/**
 * An axis over whole powers of ten. A value beyond it is drawn at its end.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @returns {{at: (value: number) => number, least: number, most: number, ticks: number[]}}
 */
function logAxis(values, from, to) {
  const powers = values.map(Math.log10).filter(Number.isFinite);
  const low = Math.floor(Math.min(...powers) - 0.1);
  const high = Math.ceil(Math.max(...powers) + 0.1);
  const stride = Math.ceil((high - low) / 7);
  return {
    at: (value) =>
      from + ((to - from) * (clamped(Math.log10(value), low, high) - low)) / (high - low),
    least: 10 ** low,
    most: 10 ** high,
    ticks: upTo(Math.floor((high - low) / stride) + 1).map((i) => 10 ** (low + i * stride)),
  };
}

/** @type {(point: Point) => boolean} */
const hasArithmetic = (point) => point.flops > 0 && point.peak_flops > 0;

/** @type {(point: Point) => string} */
function pointText(point) {
  const { flops, dram_bytes, seconds, peak_flops, peak_dram_bytes } = point;
  if (!hasArithmetic(point)) {
    if (dram_bytes === 0) return "no floating-point work, and no traffic to device memory";
    const rate = dram_bytes / seconds;
    return `${withPrefix(rate)}B/s, ${percent(rate / peak_dram_bytes)} of the memory's bandwidth`;
  }
  const intensity = flops / dram_bytes;
  const roof = Math.min(peak_flops, intensity * peak_dram_bytes);
  const traffic = dram_bytes > 0 ? `at ${threeDigits(intensity)} FLOP a byte` : "with no traffic";
  const share = percent(flops / seconds / roof);
  return `${withPrefix(flops / seconds)}FLOP/s ${traffic}, ${share} of the roof above it`;
}

/** @type {(point: Point) => string} */
const pointLabel = ({ is_model, number }) => (is_model ? `◇ M${number}` : `● ${number}`);

/** @type {(point: Point, x: number, y: number) => SVGElement} The two kinds differ in shape. */
function pointMark(point, x, y) {
  const { is_model, number } = point;
  return svgTag(
    is_model ? "g.point.model" : "g.point.own",
    { transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` },
    svgTag("title", {}, `${point.name}: ${pointText(point)}`),
    is_model ? svgTag("path", { d: "M0 -9L9 0L0 9L-9 0Z" }) : svgTag("circle", { r: 5 }),
    is_model
      ? svgTag("text", { x: -9, y: 18, "text-anchor": "end" }, `M${number}`)
      : svgTag("text", { x: 10, y: 14 }, String(number)),
  );
}

/** @type {(points: Point[]) => SVGElement} They all have arithmetic. */
function rooflinePlot(points) {
  const { width, height, left, right, top, bottom } = PLOT;
  const bandwidth = points[0].peak_dram_bytes;
  const peaks = [...new Set(points.map(({ peak_flops }) => peak_flops))];
  const ridges = peaks.flatMap((peak) => [peak / bandwidth / 20, (peak / bandwidth) * 5]);
  const intensities = points.map(({ flops, dram_bytes }) => flops / dram_bytes);
  const x = logAxis([...intensities, ...ridges], left, right);
  const rates = points.map(({ flops, seconds }) => flops / seconds);
  const y = logAxis([...rates, ...peaks, x.least * bandwidth], bottom, top);
  /** @type {(text: string, x: number, y: number, anchor: string, turn?: number) => SVGElement} */
  const words = (text, x, y, anchor, turn = 0) =>
    svgTag(
      "text",
      { transform: `translate(${x} ${y}) rotate(${turn})`, "text-anchor": anchor },
      text,
    );
  const grid = [
    ...x.ticks.flatMap((tick) => [
      svgTag("path.rule", { d: `M${x.at(tick)} ${top}V${bottom}` }),
      words(threeDigits(tick), x.at(tick), bottom + 17, "middle"),
    ]),
    ...y.ticks.flatMap((tick) => [
      svgTag("path.rule", { d: `M${left} ${y.at(tick)}H${right}` }),
      words(withPrefix(tick), left - 6, y.at(tick) + 4, "end"),
    ]),
  ];
  const foot = y.at(x.least * bandwidth);
  const roofs = peaks.flatMap((peak, i) => [
    svgTag("path.roof", { d: `M${left} ${foot}L${x.at(peak / bandwidth)} ${y.at(peak)}H${right}` }),
    words(`${withPrefix(peak)}FLOP/s`, right - 4 - 100 * i, y.at(peak) - 6, "end"),
  ]);
  const slope = Math.atan2(y.at(peaks[0]) - foot, x.at(peaks[0] / bandwidth) - left);
  return svgTag(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Roofline; its points follow" },
    ...grid,
    ...roofs,
    words(`${withPrefix(bandwidth)}B/s`, left + 8, foot - 14, "start", (slope * 180) / Math.PI),
    words("FLOP for each byte of device memory", (left + right) / 2, height - 8, "middle"),
    words("FLOP/s", 12, (top + bottom) / 2, "middle", -90),
    ...points.map((each, i) => pointMark(each, x.at(intensities[i]), y.at(rates[i]))),
  );
}

/** @type {(share: number) => HTMLElement} */
const shareBar = (share) =>
  tag("span.share", {}, tag("span", { style: `width: ${clamped(share, 0, 1) * 100}%` }));

/** @type {(answer: Work[], model: Work[]) => Child} */
function rooflineFigure(answer, model) {
  const points = [
    ...answer.map((work, i) => ({ ...work, number: i + 1, is_model: false })),
    ...model.map((work, i) => ({ ...work, number: i + 1, is_model: true })),
  ].filter(({ seconds, peak_dram_bytes }) => seconds > 0 && peak_dram_bytes > 0);
  if (points.length === 0) return null;
  const plotted = points.filter(hasArithmetic);
  const key = points.map((point) =>
    tag(
      "li",
      {},
      tag(point.is_model ? "b.model" : "b.own", {}, pointLabel(point)),
      tag(
        "div",
        {},
        point.is_model && "The model answer's ",
        tag("code", {}, point.name),
        `: ${pointText(point)}`,
        !hasArithmetic(point) && shareBar(point.dram_bytes / point.seconds / point.peak_dram_bytes),
      ),
    ),
  );
  const bandwidth = `${withPrefix(points[0].peak_dram_bytes)}B/s`;
  const help = [
    plotted.length > 0 &&
      "Under the slope, memory sets the roof; under the flat part, arithmetic does. " +
        "A point far below its roof is held back by something else. ",
    plotted.length < points.length &&
      `With no floating-point work, the only roof is the memory's ${bandwidth}.`,
  ];
  return tag(
    "figure.roofline",
    {},
    tag("h3", {}, "Roofline", tag("small", {}, "from the estimated times")),
    plotted.length > 0 && rooflinePlot(plotted),
    tag("ul", {}, key),
    tag("figcaption.faint", {}, help),
  );
}
