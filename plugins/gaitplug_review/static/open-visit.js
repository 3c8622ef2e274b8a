// What the page knows of the visit that is open. It fires "change" whenever the app's answer is in.
import { call, get } from "./api.js";

export class OpenVisit extends EventTarget {
  #queue = Promise.resolve();
  number = null; // of the recording on show
  frames = new Map(); // where each recording was left
  trial = null;

  constructor(id) {
    super();
    Object.assign(this, { id, path: `visits/${id}` });
  }

  get trialPath() {
    return `${this.path}/trials/${this.number}`;
  }

  get toCheck() {
    return this.state.trials.reduce((sum, trial) => sum + (trial.failed ? 0 : trial.to_check), 0);
  }

  link(tab) {
    return `#/visit/${this.id}/${tab}`;
  }

  /** Requests go one by one, so that quick key presses each build on the last. */
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  refresh() {
    return this.inTurn(async () => (this.state = await get(this.path)));
  }

  async loadTrial() {
    this.trial = await get(this.trialPath);
  }

  send(method, path, body) {
    return this.inTurn(() => this.#send(method, path, body));
  }

  /** `edit` is asked when its turn comes, and may answer with nothing. `then` runs before the redraw. */
  correct(edit, then) {
    return this.inTurn(async () => {
      const body = edit();
      if (body) await this.#send("POST", `trials/${this.number}/edits`, body, then);
    });
  }

  step(way) {
    return this.send("POST", `history/${way}`);
  }

  async #send(method, path, body, then) {
    document.body.setAttribute("aria-busy", "true");
    try {
      this.state = await call(method, path ? `${this.path}/${path}` : this.path, body);
      this.number = this.state.changed ?? this.number;
      if (this.trial && this.state.trials?.[this.number]) await this.loadTrial();
      then?.(body);
    } finally {
      document.body.removeAttribute("aria-busy");
      if (!this.state.working) this.dispatchEvent(new Event("change"));
    }
  }
}
