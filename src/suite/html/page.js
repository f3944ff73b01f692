// Draws the page from the data that data.rs writes. Text reaches the document only as text nodes.
"use strict";

/** @typedef {{id: string, case: string, class: string, tags: string[], about: number,
 *    origin: ?string, recipe: [string, number][]}} Fixture */
/** @typedef {{verdict: string, compared: number, available: number, differences: string[][],
 *    note: ?string, unsupported_fields: number, known_failure: ?string, repeat: string}} Result */
/** @typedef {{summary: string, weak: boolean, alternatives: string[], fixtures: number[],
 *    control: ?number, page: string, page_text: number}} Cause */
/** @typedef {{name: string, level: string, facts: string, next_level: string,
 *    causes: Cause[], declares: string[], stale_known_failures: string[], results: (?Result)[]}} Subject */
/** @typedef {{fixture: Fixture, index: number, subject: Subject, result: Result}} Entry */

const VERDICTS = {
  pass: { sign: "✓", meaning: "All that was compared is right. On a valid fixture, that includes a fact." },
  wrong: { sign: "✗", meaning: "A fact is wrong, a declared field is left out, or a valid input is called partial." },
  concealed: { sign: "◆", meaning: "It says “complete” of a damaged input, or with a fact wrong or missing. The worst result." },
  refused: { sign: "⊘", meaning: "It refuses a valid input." },
  crash: { sign: "!", meaning: "It died, exited with a status other than 0 or 2, or printed no JSON object." },
  timeout: { sign: "◷", meaning: "It did not answer in time." },
  unsupported: { sign: "–", meaning: "Nothing could be compared. Neither a pass nor a failure." },
};
const NAMES = Object.keys(VERDICTS);
const WORST_FIRST = ["concealed", "wrong", "crash", "timeout", "refused", "pass", "unsupported"];
const CLASSES = ["valid", "damaged", "unspecified"];
/** The causes of each subject that are shown before the rest is unfolded. */
const LEADING_CAUSES = 5;
const FILTERS = ["search", "class", "result", "rows"];

/** The ways to group fixtures into rows, by the value of the Rows filter. */
const GROUPINGS = {
  "": { heading: "Feature", keys: (fixture) => (fixture.tags.length ? fixture.tags : ["untagged"]) },
  case: { heading: "Case", keys: (fixture) => [fixture.case] },
  id: { heading: "Fixture", keys: (fixture) => [fixture.id] },
};

const byId = (id) => document.getElementById(id);

/** @type {{title: string, remark: ?string, fatconf: string, fixtures: Fixture[],
 *    subjects: Subject[], texts: string[]}} */
const data = JSON.parse(byId("data").textContent);

function start() {
  drawFixedParts();
  readAddress();
  draw();
  const update = () => {
    writeAddress();
    draw();
  };
  byId("filters").addEventListener("input", update);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => {
    byId("filters").reset();
    update();
  });
  window.addEventListener("hashchange", () => {
    readAddress();
    draw();
  });
  for (const table of [byId("totals"), byId("matrix")]) {
    table.addEventListener("keydown", moveByArrow);
    table.addEventListener("focusin", (event) => makeTabStop(table, event.target));
  }
  // A click on the backdrop reaches the dialog itself.
  byId("cell").addEventListener("click", (event) => {
    if (event.clientX < byId("cell").offsetLeft && event.target === byId("cell")) byId("cell").close();
  });
}

function drawFixedParts() {
  document.title = byId("title").textContent = data.title;
  byId("subtitle").textContent = `fatconf ${data.fatconf} · ${counted(data.subjects.length, "subject")}`;
  byId("remark").textContent = data.remark ?? "";
  drawScores();
  drawCauses();
  for (const name of NAMES) {
    byId("result").append(new Option(name));
    byId("legend").append(element("dt", {}, mark(name)), element("dd", {}, VERDICTS[name].meaning));
  }
  for (const subject of data.subjects) {
    const box = element("input", { type: "checkbox", defaultChecked: true });
    byId("subjects").append(element("label", {}, box, " ", subject.name));
  }
  byId("subjects").hidden = data.subjects.length < 2;
  const stale = data.subjects.flatMap((subject) => subject.stale_known_failures);
  byId("stale-list").append(...stale.map((text) => element("li", {}, text)));
  byId("stale").hidden = stale.length === 0;
}

function drawScores() {
  const rows = data.subjects.map(({ name, level, facts, next_level, declares }) => [
    element("th", { scope: "row" }, name, " ", element("small", { className: "quiet" }, scope(declares))),
    element("td", {}, element("strong", {}, level)),
    element("td", {}, facts),
    element("td", {}, next_level),
  ]);
  fill(byId("scores"), ["Subject", "Level", "Facts", "Next"], rows);
}

function drawCauses() {
  for (const subject of data.subjects.filter(({ causes }) => causes.length)) {
    const items = subject.causes.map((cause) => causeItem(subject, cause));
    const rest = items.splice(LEADING_CAUSES);
    const more = element("summary", { className: "quiet" }, counted(rest.length, "smaller cause"));
    byId("causes").append(
      data.subjects.length > 1 ? element("h3", {}, subject.name) : "",
      element("ol", {}, ...items),
      rest.length ? element("details", {}, more, element("ol", { start: LEADING_CAUSES + 1 }, ...rest)) : "",
    );
    byId("causes").hidden = false;
  }
}

/** @param {Subject} subject @param {Cause} cause */
function causeItem(subject, cause) {
  const entry = (index) => ({ fixture: data.fixtures[index], index, subject, result: subject.results[index] });
  const link = (text, onclick) => element("button", { className: "link", onclick }, text);
  const opener = (index) => link(data.fixtures[index].id, () => openCell(data.fixtures[index].id, [entry(index)]));
  const section = element("pre", { className: "manual" }, data.texts[cause.page_text]);
  const links = [
    [link(counted(cause.fixtures.length, "failure"), () => openCell(cause.summary, cause.fixtures.map(entry)))],
    ["smallest: ", opener(cause.fixtures[0])],
    cause.control !== null && ["passes: ", opener(cause.control)],
    ["format: ", link(cause.page, () => openPanel(cause.page, "", [section]))],
  ];
  // Every second part of a sentence lies between backquotes.
  const words = cause.summary.split("`").map((text, at) => (at % 2 ? element("code", {}, text) : text));
  const rivals = cause.alternatives.length;
  return element(
    "li",
    { className: cause.weak ? "cause weak" : "cause" },
    element("p", {}, ...words),
    rivals ? element("p", { className: "quiet" }, `These are also the fixtures ${cause.alternatives.join(", or ")}.`) : "",
    element("div", { className: "links quiet" }, ...links.filter(Boolean).map((parts) => element("span", {}, ...parts))),
  );
}

/** What narrows the fixtures and objects that a subject answers for. */
const scope = (declares) => declares.filter((option) => !option.startsWith("--fields")).join(" ");

// Filters

const subjectBoxes = () => [...byId("subjects").querySelectorAll("input")];

/** The filters live in the address, so that a view can be reloaded or passed on. */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name of FILTERS) byId(name).value = given.get(name) ?? "";
  subjectBoxes().forEach((box, index) => (box.checked = !given.getAll("hide").includes(`${index}`)));
}

function writeAddress() {
  const set = FILTERS.map((name) => [name, byId(name).value]).filter(([, value]) => value);
  const hidden = subjectBoxes().flatMap((box, index) => (box.checked ? [] : [["hide", index]]));
  history.replaceState(null, "", `#${new URLSearchParams([...set, ...hidden])}`);
}

/** @returns {Entry[]} The results of these subjects that the filters let through. */
function select(subjects) {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [wantedClass, wantedResult] = [byId("class").value, byId("result").value];
  const entries = subjects.flatMap((subject) =>
    data.fixtures.map((fixture, index) => ({ fixture, index, subject, result: subject.results[index] })),
  );
  return entries.filter(
    ({ fixture, result }) =>
      result &&
      ["", fixture.class].includes(wantedClass) &&
      ["", result.verdict, isFailure(result) && "failure"].includes(wantedResult) &&
      mentions(fixture, result, words),
  );
}

function mentions(fixture, result, words) {
  if (words.length === 0) return true;
  const paths = result.differences.map(([path]) => path);
  const text = [fixture.id, fixture.origin, ...fixture.tags, ...paths].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

const isFailure = (result) => !["pass", "unsupported"].includes(result.verdict);

// Tables

function draw() {
  const boxes = subjectBoxes();
  const subjects = data.subjects.filter((_, index) => boxes[index].checked);
  const entries = select(subjects);
  const shown = fixtureCount(entries);
  byId("status").textContent = shown
    ? `${shown} of ${counted(data.fixtures.length, "fixture")}`
    : "No fixture matches.";
  drawTotals(subjects, entries);
  drawMatrix(subjects, entries);
  // The long table stays folded behind the causes until it is asked for, or narrowed.
  byId("table").open ||= byId("causes").hidden || FILTERS.some((name) => byId(name).value);
}

/** A pass on a damaged fixture may be a mere refusal, so each class has a row of its own. */
function drawTotals(subjects, entries) {
  const classes = CLASSES.filter((name) => data.fixtures.some((fixture) => fixture.class === name));
  const shown = classes.filter((name) => ["", name].includes(byId("class").value));
  const rows = subjects.flatMap((subject) =>
    shown.map((className) => {
      const own = entries.filter((entry) => entry.subject === subject && entry.fixture.class === className);
      return totalsRow(`${classes}` === "valid" ? subject.name : `${subject.name} · ${className}`, own);
    }),
  );
  fill(byId("totals"), ["Subject", ...NAMES.map((name) => mark(name))], rows);
}

function totalsRow(title, entries) {
  const cells = NAMES.map((name) => {
    const found = entries.filter((entry) => entry.result.verdict === name);
    return cell(`${title} · ${name}`, found, "0", element("strong", {}, `${found.length}`));
  });
  return [element("th", { scope: "row" }, title), ...cells];
}

function drawMatrix(subjects, entries) {
  const { heading, keys } = GROUPINGS[byId("rows").value];
  const groups = new Map();
  for (const entry of entries) {
    const suffix = entry.fixture.class === "valid" ? "" : ` (${entry.fixture.class})`;
    for (const key of keys(entry.fixture).map((name) => name + suffix)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(entry);
    }
  }
  const order = new Intl.Collator("en", { numeric: true }).compare;
  const rows = [...groups.keys()].sort(order).map((key) => matrixRow(key, subjects, groups.get(key)));
  byId("matrix-heading").textContent = `By ${heading.toLowerCase()}`;
  byId("matrix").style.setProperty("--columns", subjects.length);
  byId("matrix").classList.toggle("long-names", byId("rows").value !== "");
  fill(byId("matrix"), [heading, ...subjects.map((subject) => subject.name)], rows);
}

function matrixRow(key, subjects, entries) {
  const size = element("small", { className: "quiet" }, `${fixtureCount(entries)}`);
  const cells = subjects.map((subject) => {
    const own = entries.filter((entry) => entry.subject === subject);
    const counts = tally(own);
    const hasRoom = subjects.length <= 2;
    const marks = counts.map(([name, count]) => mark(name, hasRoom ? `${count} ${name}` : count));
    const line = element("span", { className: "counts" }, ...marks);
    return cell(`${subject.name} · ${key}`, own, "", line, bar(counts));
  });
  return [element("th", { scope: "row" }, key, " ", size), ...cells];
}

/** A cell that opens its entries, or a plain one if it has none. */
function cell(title, entries, whenEmpty, ...content) {
  if (entries.length === 0) return element("td", { className: "quiet" }, whenEmpty);
  const label = `${title}: ${tally(entries).map(([name, count]) => `${count} ${name}`).join(", ")}`;
  const onclick = () => openCell(title, entries);
  const button = element("button", { onclick, ariaLabel: label, title: label, tabIndex: -1 }, ...content);
  return element("td", { className: "opens" }, button);
}

function bar(counts) {
  const parts = counts.map(([name, count]) => {
    const part = element("span", { className: name });
    part.style.flexGrow = count;
    return part;
  });
  return element("span", { className: "bar" }, ...parts);
}

function fill(table, headings, rows) {
  const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
  const body = element("tbody", {}, ...rows.map((cells) => element("tr", {}, ...cells)));
  table.replaceChildren(element("thead", {}, head), body);
  makeTabStop(table, table.querySelector("button"));
}

/** Each table is one stop for the Tab key, however many cells it has. */
function makeTabStop(table, button) {
  table.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  button?.setAttribute("tabindex", "0");
}

function moveByArrow(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const rows = event.currentTarget.rows;
  let next = event.target.closest("td");
  do {
    next = rows[next.parentElement.rowIndex + step[0]]?.cells[next.cellIndex + step[1]];
  } while (next && !next.querySelector("button"));
  next?.querySelector("button").focus();
}

// The fixtures of a cell

/** @param {string} title @param {Entry[]} entries */
function openCell(title, entries) {
  const rank = (entry) => WORST_FIRST.indexOf(entry.result.verdict);
  const items = [...entries].sort((a, b) => rank(a) - rank(b)).map((entry, at) => fixtureItem(entry, at === 0));
  const marks = tally(entries).map(([name, count]) => mark(name, `${count} ${name}`));
  openPanel(title, element("span", { className: "counts" }, ...marks), items);
}

function openPanel(title, subtitle, items) {
  byId("cell-title").textContent = title;
  byId("cell-counts").replaceChildren(subtitle);
  byId("cell-fixtures").replaceChildren(...items);
  byId("cell").showModal();
  byId("cell").scrollTop = 0;
}

/** A cell can hold every fixture, so an item gets its body when it is first opened. */
function fixtureItem(entry, open) {
  const { fixture, result } = entry;
  const known = result.known_failure ? element("span", { className: "quiet" }, " (known)") : "";
  const summary = element("summary", {}, mark(result.verdict), " ", element("code", {}, fixture.id), known);
  const item = element("details", { className: "fixture", open }, summary);
  const addBody = () => item.append(fixtureBody(entry));
  if (open) addBody();
  else summary.addEventListener("click", addBody, { once: true });
  return item;
}

/** @param {Entry} entry */
function fixtureBody(entry) {
  const { fixture, subject, result } = entry;
  const compared = result.available && `${result.compared} of ${counted(result.available, "fact")} compared`;
  const facts = [fixture.class, ...fixture.tags, fixture.origin, compared];
  const unsupported = data.texts[result.unsupported_fields];
  return element(
    "div",
    {},
    element("p", {}, data.texts[fixture.about]),
    element("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    ...section("Known failure", result.known_failure && element("p", {}, result.known_failure)),
    ...section("Differing fields", result.differences.length && differenceTable(result.differences)),
    ...section("Note", result.note && element("pre", {}, result.note)),
    ...section("Other subjects", data.subjects.length > 1 && otherSubjects(entry)),
    ...section("Repeat", command(result.repeat)),
    ...section("Recipe", recipe(fixture)),
    folded("What the subject declares", subject.declares.join("\n")),
    folded("Fields that were not scored", unsupported),
  );
}

const section = (heading, content) => (content ? [element("h3", {}, heading), content] : []);

function folded(heading, text) {
  if (!text) return "";
  return element("details", {}, element("summary", { className: "quiet" }, heading), element("pre", {}, text));
}

function differenceTable(differences) {
  const table = element("table", { className: "differences" });
  const rows = differences.map((texts) => texts.map((text) => element("td", {}, text)));
  fill(table, ["Field", "Expected", "Found"], rows);
  return table;
}

function otherSubjects({ subject, index }) {
  const others = data.subjects.filter((other) => other !== subject && other.results[index]);
  const marks = others.map(({ name, results }) => mark(results[index].verdict, name));
  return element("div", { className: "counts" }, ...marks);
}

function command(text) {
  const shown = element("pre", {}, text);
  const button = element("button", {}, "Copy");
  button.addEventListener("click", async () => {
    // Where the clipboard is forbidden, the selection is still ready to be copied.
    getSelection().selectAllChildren(shown);
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected";
  });
  return element("div", { className: "command" }, shown, button);
}

function recipe(fixture) {
  const parts = fixture.recipe.map(([name, text]) =>
    element("figure", {}, element("figcaption", { className: "quiet" }, name), element("pre", {}, data.texts[text])),
  );
  if (parts.length === 0) return element("p", {}, "None: the case has an attached file.");
  return element("div", { className: "recipe" }, ...parts);
}

// Small parts

/** A result's sign and some text, so that colour is never the only clue. */
function mark(name, text = name) {
  return element("span", { className: `mark ${name}`, title: name }, `${VERDICTS[name].sign} ${text}`);
}

/** @returns {[string, number][]} The results that occur, with their counts. */
function tally(entries) {
  const count = (name) => entries.filter((entry) => entry.result.verdict === name).length;
  return NAMES.map((name) => [name, count(name)]).filter(([, count]) => count > 0);
}

const fixtureCount = (entries) => new Set(entries.map((entry) => entry.fixture)).size;

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Strings among the children become text nodes. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

start();
