// What --profile adds: estimated times, what limits them, and each line's PTX and SASS.

/** @typedef {{file: string, line: number, source: string}} NumberedLine Line 0 is nobody's. */
/**
 * @typedef {object} GroupFacts The launches of one kernel in one shape.
 * @property {string} kernel
 * @property {{label: string, text: string}[]} facts
 * @property {{unit: string, share: number}[]} uses
 * @property {(NumberedLine & {share: number})[]} lines
 * @property {string[]} advice
 */
/** @typedef {GroupFacts & Work} LaunchGroup */
/** @typedef {{kept: string[], more: number}} Instructions */
/**
 * @typedef {object} KernelListing
 * @property {string} kernel
 * @property {string} why_no_sass
 * @property {(NumberedLine & {ptx: Instructions, sass: Instructions})[]} lines
 * @property {number} more_lines
 */
/**
 * @typedef {object} Profile
 * @property {string} card
 * @property {string} size
 * @property {string} problem
 * @property {string} total
 * @property {string} model_total
 * @property {string} comparison
 * @property {LaunchGroup[]} groups
 * @property {string} others
 * @property {Work[]} model_points
 * @property {KernelListing[]} listings
 * @property {number} more_listings
 */

/** @type {(line: NumberedLine) => HTMLElement} */
function numberedLine({ file, line, source }) {
  if (line === 0) return tag("span.faint", {}, source);
  return tag(
    "div.line",
    { title: `${file}:${line}` },
    tag("span.number", {}, String(line)),
    tag("code", {}, highlightedLines(source)[0]),
  );
}

/** @type {(share: number, what: Child) => HTMLElement} */
const shareRow = (share, what) =>
  tag("div.share-row", {}, shareBar(share), tag("b", {}, percent(share)), what);

/** @type {(group: LaunchGroup, index: number) => HTMLElement} */
function groupCard({ name, facts, uses, lines, advice }, index) {
  /** @type {(label: string, rows: Child[]) => Child[]} */
  const entry = (label, rows) =>
    rows.length > 0 ? [tag("dt", {}, label), tag("dd", {}, rows)] : [];
  const manyFiles = new Set(lines.map(({ file }) => file).filter(Boolean)).size > 1;
  const costly = lines.flatMap((line) => [
    manyFiles && tag("small", {}, line.file),
    shareRow(line.share, numberedLine(line)),
  ]);
  return tag(
    "article.estimate",
    {},
    tag("h3", {}, tag("b.own", {}, `● ${index + 1} `), tag("code", {}, name)),
    tag(
      "dl",
      {},
      facts.flatMap(({ label, text }) => entry(label, [text])),
      entry("Busy", uses.map(({ unit, share }) => shareRow(share, unit))),
      entry("Costly lines", costly),
    ),
    advice.map((words) => tag("p.advice", {}, tag("b", {}, "Try: "), prose(words))),
  );
}

/** @type {(count: number, noun: string) => Child} */
const leftOut = (count, noun) =>
  count > 0 && tag("p.faint", {}, `Left out, to keep the page small: ${counted(count, noun)}.`);

/** @type {(language: string, code: Instructions) => HTMLElement} */
function instructionCell(language, { kept, more }) {
  return tag(
    `td.${language}`,
    {},
    kept.length > 0 && tag("pre", {}, kept.join("\n")),
    leftOut(more, "more instruction"),
  );
}

/** @type {(listing: KernelListing, groups: LaunchGroup[], open: boolean) => HTMLElement} */
function listingPanel({ kernel, why_no_sass, lines, more_lines }, groups, open) {
  const own = groups.filter((group) => group.kernel === kernel);
  const costly = own.sort((a, b) => b.seconds - a.seconds)[0]?.lines ?? [];
  const rows = lines.flatMap((each, i) => {
    const cost = costly.find(({ file, line }) => file === each.file && line === each.line);
    const chip = cost && tag("span.chip.costly", {}, `${percent(cost.share)} of the limit`);
    const isNewFile = each.line > 0 && each.file !== lines[i - 1]?.file;
    return [
      isNewFile && tag("tr", {}, tag("td.faint", { colspan: 3 }, each.file)),
      tag(
        "tr",
        { "data-line": each.line },
        tag("th", { scope: "row" }, numberedLine(each), chip),
        instructionCell("ptx", each.ptx),
        !why_no_sass && instructionCell("sass", each.sass),
      ),
    ];
  });
  const heads = ["Source", "PTX", ...(why_no_sass ? [] : ["SASS, each with its address"])];
  return tag(
    "details.panel.assembly",
    { open: open && "" },
    tag("summary", {}, "The code of ", tag("code", {}, kernel)),
    why_no_sass && tag("p.notice", {}, prose(why_no_sass)),
    tag("table", {}, tag("tr", {}, heads.map((head) => tag("th", { scope: "col" }, head))), rows),
    leftOut(more_lines, "more line"),
  );
}

/** @type {(profile: Profile, isProgram: boolean) => Child} */
function profileTotals({ total, model_total, comparison }, isProgram) {
  /** @type {(label: string, time: string) => Child} */
  const figure = (label, time) => time && tag("span", {}, `${label} `, tag("b", {}, time));
  return tag(
    "p.totals",
    {},
    figure(isProgram ? "All launches" : "Your answer", total),
    figure("Model answer", model_total),
    comparison && tag("span", {}, `Yours takes ${comparison}.`),
  );
}

/** @type {(profile: Profile | undefined, isProgram: boolean) => Child} */
function profilePanel(profile, isProgram) {
  if (!profile) return null;
  const { card, size, problem, total, groups, others, model_points } = profile;
  const caveat =
    "These are estimates from a model of the card, not measurements: each is of one kernel " +
    "alone, from a cold cache. A line's share is of the limit that binds.";
  return tag(
    "section.panel.profile",
    {},
    tag("h2", {}, `Estimated time on the ${card}`, tag("small", {}, size)),
    problem && tag("p.notice", {}, prose(problem)),
    profileTotals(profile, isProgram),
    tag(
      "div.estimates",
      {},
      tag("div", {}, groups.map(groupCard), others && tag("p.faint", {}, others)),
      rooflineFigure(groups, model_points),
    ),
    tag("p.faint", {}, total ? caveat : "There is no estimate."),
  );
}

/** @type {(profile: Profile | undefined) => Child[]} */
function listingPanels(profile) {
  if (!profile) return [];
  const { listings, groups, more_listings } = profile;
  return [
    ...listings.map((listing) => listingPanel(listing, groups, listings.length === 1)),
    leftOut(more_listings, "listing"),
  ];
}
