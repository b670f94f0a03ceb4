// The points of a map on a canvas: what is in view, and which citations lie where. Places are in CSS pixels.
import { Painter } from "./painter.js";

const MARGIN_PX = 18;
const REACH_PX = 12;
const MOST_ZOOM = 200;

export class Plot {
  map = null;
  zoom = 1;
  /** The point of the map at the middle of the canvas. */
  centre = { x: 0, y: 0 };
  /** Rows of the points: the chosen one, those in the list, and a flag for each if any is selected. */
  chosen; listed = []; selected = null;
  /** The corners of a brush under way. */
  frame = null;
  #rows = new Map(); #bounds; #painter; #waiting = false;

  constructor(canvas) {
    this.canvas = canvas;
    this.#painter = new Painter(this);
    new ResizeObserver(() => this.#redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw());
  }

  get width() { return this.canvas.clientWidth; }
  get height() { return this.canvas.clientHeight; }

  /** A point lies at `x * scale + left` and `y * scale + top`. */
  get view() {
    const [across, down] = [this.width, this.height].map((size, axis) => (size - 2 * MARGIN_PX) / this.#bounds[axis].span);
    const scale = this.zoom * Math.min(across, down);
    return { scale, left: this.width / 2 - this.centre.x * scale, top: this.height / 2 - this.centre.y * scale };
  }

  show(map) {
    this.map = map;
    this.#rows = new Map(map.points.id.map((id, row) => [id, row]));
    this.#bounds = [map.points.x, map.points.y].map((values) => {
      const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0]));
      return { low, high, span: high - low || 1, middle: (low + high) / 2 };
    });
    this.fit();
  }

  /** Returns whether any status changed. */
  setStatuses(citations) {
    const { points, statuses, regions } = this.map;
    let changed = false;
    for (const [id, { status }] of citations) {
      const [row, code] = [this.#rows.get(id), statuses.indexOf(status)];
      if (row === undefined || points.status[row] === code) continue;
      regions[points.region[row]].read += Boolean(code) - Boolean(points.status[row]);
      points.status[row] = code;
      changed = true;
    }
    this.#redraw();
    return changed;
  }

  setMarks(chosen, listed) {
    this.chosen = this.#rows.get(chosen);
    this.listed = listed.map((id) => this.#rows.get(id)).filter((row) => row !== undefined);
    this.#redraw();
  }

  setSelection(ids) {
    this.selected = ids.size && this.map ? Uint8Array.from(this.map.points.id, (id) => ids.has(id)) : null;
    this.#redraw();
  }

  setFrame(corners) {
    this.frame = corners;
    this.#redraw();
  }

  fit() {
    if (!this.map) return;
    this.zoom = 1;
    this.#centreOn(this.#bounds[0].middle, this.#bounds[1].middle);
  }

  panBy(across, down) {
    if (!this.map) return;
    const { scale } = this.view;
    this.#centreOn(this.centre.x - across / scale, this.centre.y - down / scale);
  }

  /** What lies at `fixed` stays there. */
  zoomBy(factor, fixed = { x: this.width / 2, y: this.height / 2 }) {
    const before = this.zoom;
    this.zoom = clamp(before * factor, 1, MOST_ZOOM);
    const growth = this.zoom / before - 1;
    this.panBy((this.width / 2 - fixed.x) * growth, (this.height / 2 - fixed.y) * growth);
  }

  idAt(place) {
    if (!this.map) return null;
    const [{ id, x, y }, { scale, left, top }] = [this.map.points, this.view];
    let [nearest, least] = [null, REACH_PX ** 2];
    for (let row = 0; row < id.length; row++) {
      const squared = (x[row] * scale + left - place.x) ** 2 + (y[row] * scale + top - place.y) ** 2;
      if (squared < least) [nearest, least] = [id[row], squared];
    }
    return nearest;
  }

  idsWithin(one, other) {
    if (!this.map) return [];
    const [{ x, y }, { scale, left, top }] = [this.map.points, this.view];
    const between = (value, a, b) => (value - a) * (value - b) <= 0;
    return this.#idsWhere((row) => between(x[row] * scale + left, one.x, other.x) && between(y[row] * scale + top, one.y, other.y));
  }

  idsInRegion(number) {
    return this.#idsWhere((row) => this.map.points.region[row] === number);
  }

  /** The unread first. */
  #idsWhere(holds) {
    const { id, status } = this.map.points;
    return [false, true].flatMap((read) => id.filter((_, row) => Boolean(status[row]) === read && holds(row)));
  }

  #centreOn(x, y) {
    const [across, down] = this.#bounds;
    this.centre = { x: clamp(x, across.low, across.high), y: clamp(y, down.low, down.high) };
    this.#redraw();
  }

  #redraw() {
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      if (this.map && this.width && this.height) this.#painter.paint();
    });
  }
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
