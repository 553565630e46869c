// The source, with its findings and its counters under the lines that they belong to.

/** @typedef {{file: string, text: string}} Source */
/** @typedef {{file: string, line: number} & Record<string, any>} LineCounters */

const KEYWORDS = `auto bool break case char const constexpr continue dim3 do double else extern
  false float for if inline int long nullptr return short size_t sizeof static struct switch
  template true typename unsigned using void volatile while`;
const TOKEN = new RegExp(
  [
    /(\/\/.*|\/\*[^]*?(?:\*\/|$))/,
    /("(?:\\.|[^"\\\n])*")/,
    /\b(__\w+|blockDim|blockIdx|gridDim|threadIdx|warpSize)\b/,
    new RegExp(`\\b(${KEYWORDS.split(/\s+/).join("|")})\\b`),
  ]
    .map((part) => part.source)
    .join("|"),
);
const TOKEN_STYLES = ["", "comment", "string", "built-in", "keyword"];

/** @type {(text: string) => Child[][]} By line. */
function highlightedLines(text) {
  /** @type {Child[][]} */
  const lines = [[]];
  text.split(TOKEN).forEach((token, i) => {
    const style = TOKEN_STYLES[i % TOKEN_STYLES.length];
    (token ?? "").split("\n").forEach((part, n) => {
      if (n > 0) lines.push([]);
      if (part) lines[lines.length - 1].push(style ? tag(`span.${style}`, {}, part) : part);
    });
  });
  return lines;
}

/** @type {(counters: LineCounters) => HTMLElement[]} */
function counterChips(counters) {
  /** @type {(name: string, noun: string, plural?: string) => string} */
  const count = (name, noun, plural) =>
    counters[name] ? counted(counters[name], noun, plural) : "";
  const plain = [];
  for (const [access, noun] of [["load", "read"], ["store", "write"]]) {
    const requests = counters[`global_${access}_requests`];
    const sectors = Math.round((10 * counters[`global_${access}_sectors`]) / requests) / 10;
    const cost = sectors ? ` (${counted(sectors, "sector")} a warp)` : "";
    plain.push(count(`global_${access}_elements`, `global ${noun}`) + cost);
    for (const space of ["shared", "constant", "local"]) {
      plain.push(count(`${space}_${access}_elements`, `${space} ${noun}`));
    }
  }
  plain.push(count("global_atomics", "global atomic"), count("shared_atomics", "shared atomic"));
  plain.push(count("barriers", "barrier"), count("shuffles", "shuffle"), count("votes", "vote"));
  if (counters.divergent_branches) {
    const branches = count("branches", "branch", "branches");
    const split = counters.divergent_branches.toLocaleString("en-US");
    plain.push(`${split} of ${branches} split a warp`);
  }
  const conflicts = (counters.shared_load_conflicts ?? 0) + (counters.shared_store_conflicts ?? 0);
  const chips = plain.filter(Boolean).map((words) => tag("span.chip", {}, words));
  if (conflicts > 0) chips.push(tag("span.chip.costly", {}, counted(conflicts, "bank conflict")));
  return chips;
}

/** @type {(file: string, findings: Finding[]) => Map<number, {note: HTMLElement}[]>} By line. */
function marginNotes(file, findings) {
  const notes = findings.flatMap((finding) => {
    const isRace = finding.kind === "race";
    return sidesOf(finding).flatMap((side, i) => {
      if (side.file !== file) return [];
      const pointer = i > 0 ? `: see line ${finding.line}` : "";
      const words = isRace ? `race, side ${i + 1}` : finding.kind + pointer;
      const glyph = finding.severity === "error" ? "✗" : "note:";
      const style = `span.chip.${finding.severity}`;
      const note = tag(style, { title: finding.message }, `${glyph} ${words}`);
      return [{ line: side.line, note }];
    });
  });
  return grouped(notes, ({ line }) => line);
}

/**
 * @param {Source} source
 * @param {Finding[]} findings
 * @param {LineCounters[]} counters
 * @returns {HTMLElement}
 */
function sourcePanel({ file, text }, findings, counters) {
  const notes = marginNotes(file, findings);
  const own = counters.filter((each) => each.file === file);
  const counts = new Map(own.map((each) => [each.line, each]));
  const rows = highlightedLines(text.replace(/\n$/, "")).map((code, i) => {
    const alike = grouped(notes.get(i + 1) ?? [], ({ note }) => note.textContent);
    const marks = [...alike.values()].map(([{ note }]) => note);
    const count = counts.get(i + 1);
    const chips = [...marks, ...(count ? counterChips(count) : [])];
    const atFault = marks.some((mark) => mark.classList.contains("error"));
    return tag(
      atFault ? "div.line.at-fault" : "div.line",
      { "data-line": i + 1 },
      tag("span.number", {}, String(i + 1)),
      tag("code", {}, code),
      chips.length > 0 && tag("div.chips", {}, chips),
    );
  });
  return tag(
    "section.panel.source",
    {},
    tag("h2", {}, tag("code", {}, file)),
    tag("div.listing", { tabindex: 0, role: "group", "aria-label": `source of ${file}` }, rows),
  );
}

/** @type {(root: HTMLElement) => void} Needs the listings to be in the document. */
function scrollToTrouble(root) {
  for (const listing of root.querySelectorAll(".listing")) {
    const line = listing.querySelector(".at-fault") ?? listing.querySelector(".chips");
    if (line instanceof HTMLElement) listing.scrollTop = line.offsetTop - listing.clientHeight / 2;
  }
}
