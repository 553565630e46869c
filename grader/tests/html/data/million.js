// A million threads, with a race in one block far from both ends.
drive((note) => {
  note("sides", textOf(".side"));
  note("start", textOf(".answer"));
  note("rivals", textOf('[data-board="threads"] .rival'));
  note("omissions", textOf(".omissions"));
  choose('[data-key="site"]', "write of tile");
  note("banks", textOf(".cost"));
  choose('[data-key="site"]', "read of values");
  note("sectors", textOf(".cost"));

  click('[data-key="blocks"]');
  press("PageDown");
  note("left out", textOf(".answer"));
  press("End");
  note("last block", textOf(".answer"));
});
