// Reads a page with an output of two dimensions, and a picture in its lesson.
drive((note) => {
  note("captions", textOf(".pictures figcaption:has(+ img[src^='data:image/png'])"));
  note("key", textOf(".pictures li"));
  note("lesson picture", find(".lesson img").getAttribute("src"));
  note("lesson", textOf(".lesson"));
});
