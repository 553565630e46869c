// What the reader has picked: a launch, a thread, perhaps an element, and one access of the warp.

/** @typedef {{array: TracedArray, index: number}} Place */

class Choice {
  /**
   * @param {TracedLaunch[]} launches At least one.
   * @param {TracedArray[]} arrays
   */
  constructor(launches, arrays) {
    this.launches = launches;
    this.arrays = arrays;
    this.launch = launches[0];
    this.block = 0;
    this.thread = 0;
    /** @type {Place | null} */
    this.place = null;
    /** Whether the question is "who touched this?" rather than "what did this thread touch?". */
    this.ofElement = false;
    /** @type {Access[]} The answer to that question. */
    this.accesses = [];
    /** @type {{block: number, thread: number}[]} The two threads of a race. */
    this.rivals = [];
    /** @type {AccessSite | null} */
    this.site = null;
    this.turn = 0;
    /** @type {(() => void)[]} */
    this.listeners = [];
    this.changed();
  }

  changed() {
    const { launch, place, block, thread } = this;
    this.accesses =
      this.ofElement && place
        ? launch.byElement(place.array, place.index, block)
        : launch.byThread(block, thread);
    for (const listener of this.listeners) listener();
  }

  /** @param {TracedLaunch} launch */
  pickLaunch(launch) {
    this.launch = launch;
    this.rivals = [];
    this.pickThread(0, 0);
  }

  /**
   * @param {number} block
   * @param {number} thread
   */
  pickThread(block, thread) {
    Object.assign(this, { block, thread, place: null, ofElement: false });
    this.changed();
  }

  /**
   * Moves to a thread that touched the element, unless the picked one did.
   * @param {TracedArray} array
   * @param {number} index
   */
  pickElement(array, index) {
    const all = this.launch.byElement(array, index, this.block);
    const near = all.filter(({ step }) => step.block === this.block);
    const access = near.find(({ thread }) => thread === this.thread) ?? near[0] ?? all[0];
    Object.assign(this, { place: { array, index }, ofElement: true });
    if (access) this.follow(access);
    this.changed();
  }

  /** @param {Access} access */
  follow({ step, thread }) {
    const alike = this.launch
      .stepsOf(step.block)
      .filter(({ warp, site }) => warp === step.warp && site === step.site);
    Object.assign(this, { block: step.block, thread, site: step.site, turn: alike.indexOf(step) });
  }

  /**
   * @param {AccessSite} site
   * @param {number} turn
   */
  access(site, turn) {
    Object.assign(this, { site, turn });
    this.changed();
  }

  /**
   * A finding names its launch only by shape, so the one in which its thread did the deed wins.
   * @param {Finding} finding
   * @param {Side | undefined} side
   * @returns {{launch: TracedLaunch, block: number, thread: number, access?: Access} | null}
   */
  locate(finding, side) {
    if (!side?.position) return null;
    const { block_idx, thread_idx } = side.position;
    const { element } = finding;
    const alike = this.launches.filter(
      ({ shapes }) => `${[shapes.grid, shapes.block]}` === `${[finding.grid, finding.block]}`,
    );
    const candidates = alike.map((launch) => {
      const block = flatIndex(block_idx, launch.shapes.grid);
      const thread = flatIndex(thread_idx, launch.shapes.block);
      const deeds = launch
        .byThread(block, thread)
        .filter(({ step: { site } }) => site.line === side.line && site.file === side.file)
        .filter(({ step, first, last }) => {
          if (!element || !isNamedBy(step.site.array, element)) return false;
          return first <= element.index && element.index <= last;
        });
      const access = deeds.find(({ step }) => step.site.type !== "read") ?? deeds[0];
      return { launch, block, thread, access };
    });
    const named = candidates.find(({ launch }) => launch.shapes.kernel === finding.kernel);
    return candidates.find(({ access }) => access) ?? named ?? null;
  }

  /**
   * @param {Finding} finding
   * @returns {Place | null}
   */
  placeOf({ element }) {
    const array = element && this.arrays.find((each) => isNamedBy(each, element));
    return array && element ? { array, index: element.index } : null;
  }

  /** @type {(finding: Finding) => boolean} */
  canShow = (finding) =>
    Boolean(this.placeOf(finding) ?? this.locate(finding, sidesOf(finding)[0]));

  /**
   * @param {Finding} finding
   * @param {number} side Which of a race's two threads to pick.
   */
  showFinding(finding, side) {
    const parties = sidesOf(finding).map((each) => this.locate(finding, each));
    const party = parties[side];
    const isRace = finding.kind === "race";
    this.place = this.placeOf(finding);
    this.rivals = [];
    if (party) {
      Object.assign(this, { launch: party.launch, block: party.block, thread: party.thread });
      const together = parties.flatMap((each) => (each?.launch === party.launch ? [each] : []));
      if (isRace) this.rivals = together;
    }
    if (party?.access && this.place) {
      this.place.array = party.access.step.site.array;
      this.follow(party.access);
    }
    this.ofElement = this.place !== null && (isRace || !party);
    this.changed();
  }
}

/** @type {(array: TracedArray, element: {array: string, length: number}) => boolean} */
const isNamedBy = (array, element) =>
  array.unnamed ? array.length === element.length : array.name === element.array;
