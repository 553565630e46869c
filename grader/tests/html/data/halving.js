// Eight threads add up 1 to 8 in shared memory, and the first then stores out of bounds.
drive((note) => {
  note("finding", textOf(".finding .variables li"));
  note("opens at", textOf(".steps .current"));
  note("mark", textOf(".steps .after"));

  const slider = /** @type {HTMLInputElement} */ (find('[data-key="step"]'));
  slider.value = "0";
  slider.dispatchEvent(new Event("input"));
  note("first step", textOf(".steps output"));
  note("no barrier", textOf(".steps .shared h2"));
  click('[data-key="step-forward"]');
  note("second step", textOf(".steps li.changed"));

  click('[data-key="later-barrier"]');
  note("barrier 1", textOf(".shared-array td"));
  click('[data-key="later-barrier"]');
  note("barrier 2", textOf(".shared-array td"));
  note("changed", textOf(".shared-array td.changed"));
  note("at barrier 2", textOf(".steps .variables li"));
  click('[data-key="earlier-barrier"]');
  note("back", textOf(".steps .shared h2"));
  note("injected", document.querySelectorAll("main img, main script").length);
});
