// Ten elements in three blocks of four, with no guard.
drive((note) => {
  note("start", textOf(".answer"));
  note("faulty line", textOf(".at-fault"));
  note("lesson", textOf(".lesson"));
  note("source", textOf(".listing"));
  note("injected", document.querySelectorAll("main img, main script").length);

  clickSquare("blocks", 1);
  clickSquare("threads", 1);
  note("thread", textOf(".answer"));
  note("marks", `${textOf('[data-board="array in"] .touched')} ${textOf('[data-board="array out"] .touched')}`);
  press("ArrowRight");
  note("next thread", textOf(".answer"));

  clickSquare("array out", 3);
  note("element", textOf(".answer"));
  press("End");
  note("last element", textOf(".answer"));
  note("focus", document.activeElement?.getAttribute("aria-label"));
  note("tab stops", document.querySelectorAll('[data-board="threads"] [tabindex="0"]').length);

  const ground = () => getComputedStyle(document.body).backgroundColor;
  const before = ground();
  click('[data-key="theme"]');
  note("theme changed", ground() !== before);
});
