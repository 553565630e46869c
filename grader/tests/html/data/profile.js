// Reads a page with the estimates of two cells: one with arithmetic, and one without.
drive((note) => {
  /** @type {(selector: string) => number[]} */
  const place = (selector) => {
    const transform = document.querySelector(selector)?.getAttribute("transform") ?? "";
    return transform.match(/[\d.]+/g)?.map(Number) ?? [];
  };
  /** @type {(selector: string) => number} How far under the sloping roof it is. */
  const depth = (selector) => {
    const path = document.querySelector(".roof")?.getAttribute("d") ?? "";
    const [x0, y0, x1, y1] = path.match(/[\d.]+/g)?.map(Number) ?? [];
    const [x, y] = place(selector);
    return Math.round(y - (y0 + ((y1 - y0) * (x - x0)) / (x1 - x0)));
  };
  note("profile", textOf(".profile"));
  note("costly", textOf(".estimate .line"));
  note("key", textOf(".roofline li"));
  note("model's depth", Math.abs(depth(".point.model")));
  note("answer's depth", depth(".point.own"));
  note("row", textOf(".assembly [data-line='3'] > *"));
  note("injected", document.querySelectorAll("main img").length);
  click("[data-key='cell-copy']");
  note("plots without arithmetic", document.querySelectorAll(".roofline svg").length);
  note("key without arithmetic", textOf(".roofline li"));
});
