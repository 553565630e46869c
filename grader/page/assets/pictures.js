// An output as three pictures: as expected, as it is, and where the two differ.

/**
 * @typedef {object} Pictures As in the JSON report. The three are empty if there was no room.
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {number} slices
 * @property {boolean} reduced
 * @property {number} black
 * @property {number} white
 * @property {number} wrong
 * @property {number} unwritten
 * @property {number} nan
 * @property {number} largest_difference
 * @property {string} expected
 * @property {string} actual
 * @property {string} difference
 */

/** @type {(title: string, name: string, src: string) => HTMLElement} */
function pictureFigure(title, name, src) {
  const image = /** @type {HTMLImageElement} */ (tag("img", { src, alt: `${title}: ${name}` }));
  // A strip is stretched, so that it can be seen.
  image.addEventListener("load", () => {
    const ratio = clamped(image.naturalWidth / image.naturalHeight, 1 / 8, 8);
    image.style.setProperty("--ratio", String(ratio));
  });
  return tag("figure", {}, tag("figcaption", {}, title), image);
}

/** @type {(pictures: Pictures, of: string) => HTMLElement} */
function picturePanel(pictures, of) {
  const { name, width, height, slices, reduced, wrong, unwritten, nan } = pictures;
  const short = (/** @type {number} */ value) =>
    Number.isInteger(value) ? value : Number(value.toPrecision(4));
  /** @type {(kind: string, count: number, words: string) => Child} */
  const key = (kind, count, words) =>
    count > 0 && tag("li", {}, tag(`span.swatch.${kind}`, {}), `${counted(count, "pixel")} ${words}`);
  const largest = short(pictures.largest_difference);
  const size = `${slices > 1 ? `${slices} slices of ` : ""}${width} × ${height}`;
  const hasHalo = slices > 1 || Math.max(width, height) >= 64;
  const figures = [
    pictureFigure("Expected", name, pictures.expected),
    pictureFigure("Actual", name, pictures.actual),
    pictureFigure("Difference", name, pictures.difference),
  ];
  return tag(
    "section.panel.pictures",
    {},
    tag("h2", {}, tag("code", {}, name), tag("small", {}, `${size}, in the case ${of}`)),
    pictures.expected
      ? tag("div.figures", {}, figures)
      : tag("p.omissions", {}, "The pictures are left out, to keep the page small."),
    tag(
      "ul",
      {},
      key("differs", wrong, largest > 0 ? `wrong, by up to ${largest} (yellow)` : "wrong"),
      key("unwritten", unwritten, "never written"),
      key("nan", nan, "NaN"),
      wrong + unwritten + nan === 0 && tag("li", {}, "Every pixel is right."),
    ),
    tag(
      "p.faint",
      {},
      `Black is ${short(pictures.black)}, and white is ${short(pictures.white)}.`,
      reduced && " The pictures are reduced; a fault in any pixel still shows in the difference.",
      wrong + unwritten + nan > 0 && hasHalo && " Dark red is only a halo around the faults.",
    ),
  );
}
