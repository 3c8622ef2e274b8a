// The visit's main numbers. Those that the last correction changed stand out.
import { fill, h } from "./dom.js";

export function results(visit) {
  const element = h("section.card");
  let [before, revision] = [null, null];

  function draw() {
    if (revision === visit.state.revision) return;
    const { table, measures } = visit.trial;
    const rows = measures.length ? measures : table;
    const row = ([label, unit, ...values]) =>
      h(
        "tr",
        h("td", label, " ", h("span.small", `(${unit})`)),
        values.map((value, i) => h(before && before.get(label)?.[i] !== value ? "td.changed" : "td", value)),
      );
    const title = visit.state.trials.length > 1 ? "All recordings" : "Results";
    const sides = measures.length ? h("th") : [h("th.side.left", "Left"), h("th.side.right", "Right")];
    fill(
      element,
      { hidden: !rows.length },
      h("table.results", h("tr", h("th", title), sides), rows.map(row)),
    );
    [before, revision] = [new Map(rows.map(([label, , ...values]) => [label, values])), visit.state.revision];
  }

  return { element, draw };
}
