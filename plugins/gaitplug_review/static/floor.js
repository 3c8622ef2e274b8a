// Calibrating the floor: four corners of a measured rectangle, and any further marks.
import { call, download, get } from "./api.js";
import { Board } from "./board.js";
import { button, field, fill, h, s } from "./dom.js";

const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];
const inCm = (metres) => (metres === undefined ? "" : +(100 * metres).toFixed(1));
const advice = (missCm) =>
  missCm === null
    ? "Drag a corner to adjust it. To check the four, click a fifth mark."
    : `The marks miss their places by about ${missCm.toFixed(1)} cm.`;

class FloorScreen {
  marks = []; // each has its pixel, and those after the corners their distances in centimetres
  sides = ["", ""];
  #asked = 0;
  panel = h("aside.card.stack");
  status = h("p.soft", { role: "status" });
  problem = h("p.notice", { role: "alert" });

  constructor(visit, signal) {
    this.visit = visit;
    this.save = button("Save and measure", () => visit.send("PUT", "floor", this.#body()), "primary");
    const place = (pixel) => this.marks.push({ pixel, label: this.marks.length + 1, cm: ["", ""] }) - 1;
    this.board = new Board({ place, moved: () => this.#changed() }, signal);
  }

  async load() {
    const { own, earlier } = await get(`${this.visit.path}/floor`);
    this.earlier = `${earlier?.image_size_px}` === `${this.visit.trial.box.slice(2)}` && earlier;
    this.#use(own?.points ?? []);
    this.saved = own && JSON.stringify(this.#body());
    this.#check();
  }

  #use(points) {
    this.marks = points.map(({ pixel, floor_m }, i) => ({ pixel, label: i + 1, cm: floor_m.map(inCm) }));
    this.sides = [0, 1].map((axis) => inCm(points[2]?.floor_m[axis]));
    this.#changed();
  }

  /** Nothing until every distance has been typed. */
  #body() {
    const typed = this.marks.map(
      (mark, i) => CORNERS[i]?.map((far, axis) => (far ? this.sides[axis] : 0)) ?? mark.cm,
    );
    if (typed.length < CORNERS.length || typed.flat().includes("")) return null;
    const points = this.marks.map(({ pixel }, i) => ({ pixel, floor_m: typed[i].map((cm) => cm / 100) }));
    return { points, image_size_px: this.visit.trial.box.slice(2) };
  }

  #changed() {
    this.board.showPoints(this.marks);
    this.#drawPanel();
    this.#check();
  }

  async #check() {
    const [body, asked, missing] = [this.#body(), ++this.#asked, CORNERS.length - this.marks.length];
    this.save.disabled = true;
    const grid = body && (await call("POST", "floor-grid", body).catch((error) => error));
    if (asked !== this.#asked) return;
    const inUse = body && JSON.stringify(body) === this.saved;
    fill(
      this.board.drawing,
      grid?.edges && s("path.grid", { d: grid.edges.map(([a, b, c, d]) => `M${a} ${b}L${c} ${d}`).join("") }),
      s("polygon.outline", {
        points: this.marks
          .slice(0, CORNERS.length)
          .map((mark) => mark.pixel)
          .join(" "),
      }),
    );
    this.problem.textContent = grid?.message ?? (inUse ? this.visit.trial.error : "") ?? "";
    this.status.textContent =
      missing > 0
        ? `Click corner ${this.marks.length + 1} in the picture.`
        : !body
          ? "Type the distances."
          : grid.edges
            ? advice(grid.residual_cm)
            : "";
    Object.assign(this.save, {
      disabled: !grid?.edges || inUse,
      textContent: inUse ? "Saved and in use" : "Save and measure",
    });
    this.panel.querySelector(".warnings").hidden = !inUse;
  }

  #distance(values, axis, attributes) {
    const oninput = (event) => ((values[axis] = event.target.value), this.#check());
    return h("input", { type: "number", step: "any", value: values[axis], oninput, ...attributes });
  }

  #extra({ label, cm }) {
    return h(
      "div.row.extra",
      h("strong.grow", `Mark ${label}`),
      ["along", "across"].map((way, axis) => [
        this.#distance(cm, axis, { "aria-label": `Mark ${label} ${way}` }),
        h("span.small", way),
      ]),
    );
  }

  #drawPanel() {
    const { visit, marks } = this;
    fill(
      this.panel,
      h("h1", "Measure the floor"),
      h(
        "p.soft",
        "For truer step lengths, from a camera that stands still.",
        visit.state.trials.length > 1 && " The marks count for every video of this visit.",
      ),
      h(
        "ol",
        h("li", "Click the four corners of a rectangle on the floor, going round it."),
        h("li", "Type its sides. The grid's 50 cm squares should lie flat on the floor."),
      ),
      h(
        "div.fields",
        field("Corner 1 to 2 (cm)", this.#distance(this.sides, 0, { min: 1 }), "half"),
        field("Corner 2 to 3 (cm)", this.#distance(this.sides, 1, { min: 1 }), "half"),
      ),
      marks.length > CORNERS.length &&
        h(
          "p.small",
          "Further marks, in cm from corner 1: along is towards corner 2, across towards corner 4.",
        ),
      marks.slice(CORNERS.length).map((mark) => this.#extra(mark)),
      this.status,
      this.problem,
      this.save,
      marks.length > 0 && button("Take back the last mark", () => (marks.pop(), this.#changed())),
      h(
        "div.stack.warnings",
        visit.trial.warnings.map((text) => h("p.notice", text)),
      ),
      !marks.length &&
        this.earlier &&
        button("Use the marks of the last visit", () => this.#use(this.earlier.points)),
      h("div.grow"),
      visit.state.has_floor &&
        h(
          "div.row",
          button("Save to a file", () => download(`${visit.path}/floor.json`, "floor.json"), "quiet"),
          button("Stop using these", () => visit.send("DELETE", "floor"), "quiet"),
        ),
    );
  }
}

export async function showFloor(page, visit) {
  const [screen, times] = [new FloorScreen(visit, page.signal), await get(`${visit.trialPath}/times`)];
  const { board } = screen;
  const slider = h("input.grow", {
    type: "range",
    max: times.length - 1,
    value: visit.frames.get(visit.number) ?? 0,
  });
  const showFrame = () =>
    board.showPicture(`api/${visit.trialPath}/frames/${slider.value}?full=true`, visit.trial.box);
  slider.addEventListener("change", showFrame);
  showFrame();
  await screen.load();
  visit.addEventListener("change", () => screen.load(), { signal: page.signal });
  page.show(
    h(
      "div.bench",
      h(
        "section.card.stage",
        h("div.screen", board.element, board.loupe),
        h("label.row.transport", h("span.small", "Find a moment in which the marks are in view"), slider),
      ),
      screen.panel,
    ),
  );
}
