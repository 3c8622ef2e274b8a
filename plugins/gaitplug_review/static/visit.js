// One visit: waits for its analysis, and holds its tabs.
import { showCheck } from "./check.js";
import { deleteVisit, showDetails } from "./details.js";
import { waiting } from "./dialogs.js";
import { button, h, select } from "./dom.js";
import { showFloor } from "./floor.js";
import { showHeels } from "./heels.js";
import { OpenVisit } from "./open-visit.js";
import { showReport } from "./report.js";
import { day, patientOf } from "./words.js";

const POLL_MS = 250;
const always = () => true;
const filmed = (visit) => visit.state.trials[visit.number]?.video;
const TABS = [
  { name: "report", label: "Report", show: showReport, fits: always },
  {
    name: "check",
    label: "Check steps",
    show: showCheck,
    fits: (visit) => visit.state.trials.length,
    edits: true,
  },
  { name: "floor", label: "Floor", show: showFloor, fits: filmed, edits: true },
  { name: "heels", label: "Heels", show: showHeels, fits: filmed, edits: true },
  { name: "details", label: "Details", show: showDetails, fits: always },
];
let visit;

const title = () => [
  h("a.back", { href: "#/" }, "‹ All visits"),
  h("span.clip", h("strong", patientOf(visit.state)), h("span.soft", ` · ${day(visit.state.options.date)}`)),
];

async function finished(page) {
  const progress = waiting(
    "Analysing",
    h("p.small", "You can leave this screen; the work goes on."),
    h(
      "div.row",
      button("Stop and delete", () => deleteVisit(visit.state)),
    ),
  );
  while (!page.signal.aborted && (await visit.refresh()).working) {
    const task = visit.state.progress.at(-1);
    if (task) progress.show(task.text, task.total && task.done / task.total);
    if (!progress.element.isConnected) page.heading(title()) && page.show(progress.element);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function heading(page, current) {
  const { trials, can_undo, can_redo } = visit.state;
  const link = (tab) =>
    h(
      "a",
      { href: visit.link(tab.name), "aria-current": tab === current && "page" },
      tab.label,
      tab.name === "check" && visit.toCheck > 0 && h("span.badge.doubt", visit.toCheck),
    );
  const names = trials.map((trial, number) => [
    number,
    trial.name + (trial.failed ? " (not used)" : trial.to_check ? ` (${trial.to_check} to check)` : ""),
  ]);
  const choose = (event) => visit.inTurn(() => (visit.number = +event.target.value)).then(page.reload);
  page.heading(
    title(),
    h("nav", TABS.filter((tab) => tab.fits(visit)).map(link)),
    h("span.grow"),
    current.edits &&
      h(
        "div.row.history",
        trials.length > 1 && select(names, visit.number, { "aria-label": "Recording", onchange: choose }),
        button("Undo", () => visit.step("undo"), "", { disabled: !can_undo, title: "Ctrl+Z" }),
        button("Redo", () => visit.step("redo"), "", { disabled: !can_redo, title: "Ctrl+Y" }),
      ),
  );
}

function undoKeys(event) {
  const way = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (!way || !(event.ctrlKey || event.metaKey) || event.target.matches("input[type=number], dialog *"))
    return;
  event.preventDefault();
  visit.step(way);
}

export async function showVisit(page, id, name) {
  const { signal } = page;
  if (visit?.id !== id) visit = new OpenVisit(id);
  await finished(page);
  if (signal.aborted) return;
  const { trials } = visit.state;
  if (!trials[visit.number])
    visit.number = Math.max(
      trials.findIndex((trial) => trial.to_check && !trial.failed),
      0,
    );
  const [tab, number] = [TABS.find((tab) => tab.name === name && tab.fits(visit)) ?? TABS[0], visit.number];
  heading(page, tab);
  visit.trial = null;
  visit.addEventListener("change", () => (visit.number === number ? heading(page, tab) : page.reload()), {
    signal,
  });
  if (tab.edits) {
    addEventListener("keydown", undoKeys, { signal });
    await visit.loadTrial();
  }
  if (!signal.aborted) await tab.show(page, visit);
}
