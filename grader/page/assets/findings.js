// A finding as a card: the fact, its line or the two sides of a race, and the likely cause.

/** @typedef {{block_idx: Shape, thread_idx: Shape}} ThreadPosition */
/**
 * @typedef {object} Finding As in the JSON report.
 * @property {string} kind
 * @property {"error" | "note"} severity
 * @property {string} file
 * @property {number} line
 * @property {string} message
 * @property {number} count
 * @property {string} [advice]
 * @property {string} [other_file]
 * @property {number} [other_line]
 * @property {string} [kernel]
 * @property {Shape} [grid]
 * @property {Shape} [block]
 * @property {ThreadPosition} [thread]
 * @property {ThreadPosition} [other_thread]
 * @property {{array: string, index: number, length: number}} [element]
 * @property {Record<string, unknown>} [values]
 * @property {(Side & {kind: string, message: string, kernel: string, thread: ThreadPosition})[]} [origins]
 */
/** @typedef {{findings: Finding[], more_findings: number}} FindingList */
/** @typedef {{file: string, line: number, position?: ThreadPosition}} Side */

/** @type {(finding: Finding) => Side[]} */
function sidesOf({ file, line, thread, other_file, other_line, other_thread }) {
  const first = { file, line, position: thread };
  if (!other_line && !other_thread) return [first];
  return [first, { file: other_file ?? file, line: other_line ?? line, position: other_thread }];
}

/** @type {(finding: Finding, side: Side) => string} */
function whoText({ grid, block }, { position }) {
  if (!position || !grid || !block) return "";
  /** @type {(at: Shape, shape: Shape) => string} */
  const text = (at, shape) =>
    at.every((value, i) => value < shape[i])
      ? positionText(flatIndex(at, shape), shape)
      : `(${at.join(", ")})`;
  return `block ${text(position.block_idx, grid)}, thread ${text(position.thread_idx, block)}`;
}

/** @type {(side: Side, sources: Source[]) => Child} */
function quotedLine({ file, line }, sources) {
  const text = sources.find((source) => source.file === file)?.text.split("\n")[line - 1];
  if (text === undefined) return null;
  const code = tag("code", {}, highlightedLines(text.trim())[0]);
  return tag("div.line.quoted", {}, tag("span.number", {}, String(line)), code);
}

/** @type {(finding: Finding, side: number, words: string, pick: Choice | null) => Child} */
function showButton(finding, side, words, pick) {
  if (!pick?.canShow(finding)) return null;
  return button("show", words, () => {
    pick.showFinding(finding, side);
    const answer = document.querySelector(".answer");
    if (answer instanceof HTMLElement) answer.focus();
  });
}

/** @type {(finding: Finding, sources: Source[], pick: Choice | null) => Child[]} */
function raceSides(finding, sources, pick) {
  const sides = sidesOf(finding).map((side, i) =>
    tag(
      "div.side",
      {},
      tag(
        "p.who",
        {},
        tag("span.square.rival", {}, String(i + 1)),
        tag("span", {}, whoText(finding, side) || "the host, or a copy"),
        side.position && showButton(finding, i, "Show this side", pick),
      ),
      quotedLine(side, sources),
    ),
  );
  const more = finding.count > 1 && tag("p.faint", {}, `And ${finding.count - 1} more like it.`);
  return [...sides, more];
}

/** @type {(finding: Finding, sources: Source[], pick: Choice | null) => Child[]} */
function evidence(finding, sources, pick) {
  const sides = sidesOf(finding);
  const more = finding.count - 1;
  const several = more > 0 && finding.kind !== "wrong-output" && finding.kind !== "rule";
  const who = sides.map((side) => whoText(finding, side)).filter(Boolean).join(" and ");
  const others = who ? `, and ${counted(more, "more thread")}` : `${finding.count} times`;
  const words = who + (several ? others : "");
  const show = showButton(finding, 0, "Show me", pick);
  const lines = grouped(sides, ({ file, line }) => `${file}:${line}`);
  return [
    ...[...lines.values()].map(([side]) => quotedLine(side, sources)),
    (words || show) && tag("p.who", {}, tag("span", {}, words), show),
  ];
}

/**
 * @param {FindingList} list
 * @param {Source[]} sources
 * @param {Choice | null} pick Null unless these findings are of the traced run.
 * @returns {Child[]}
 */
function findingCards({ findings, more_findings }, sources, pick) {
  const cards = findings.map((finding) => {
    const { kind, severity, file, line, message, advice } = finding;
    const isRace = kind === "race" && sidesOf(finding).length > 1;
    return tag(
      `article.finding.${severity}`,
      {},
      tag(
        "h2",
        {},
        tag("span.kind", {}, severity === "error" ? `✗ ${kind}` : `note: ${kind}`),
        tag("small", {}, line > 0 ? `${file}:${line}` : file),
      ),
      tag("p.message", {}, prose(message)),
      (isRace ? raceSides : evidence)(finding, sources, pick),
      findingValues(finding, sources),
      advice && tag("p.advice", {}, prose(advice)),
    );
  });
  const rest = `Left out of this page: ${counted(more_findings, "more finding")}.`;
  return [...cards, more_findings > 0 && tag("p.faint", {}, rest)];
}
