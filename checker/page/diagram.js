
"use strict";
// Draws marks as SVG. It knows how each kind looks, and nothing of what it means.

/** @typedef {{x: number, y: number, x2: number, y2: number, top: number, bottom: number, size: number}} Spot Where a mark is. */
/** @typedef {{x: number, y: number, anchor?: "start" | "end"}} Label A place for a mark's label. */
/** @typedef {{legend?: string, draw: (at: Spot) => SVGElement[], labels?: (at: Spot) => Label[]}} Look */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(d: string, style?: string) => SVGElement} */
const path = (d, style = "line") => svg("path", { d: d.replace(/\d+\.\d{2,}/g, (n) => Number(n).toFixed(1)), class: style });
/** @type {(x: number, y: number, r: number, style: string) => SVGElement} */
const circle = (x, y, r, style) => svg("circle", { cx: x.toFixed(1), cy: y.toFixed(1), r, class: style });
/** @type {(x: number, y: number, words: string, style?: string) => SVGElement} */
const write = (x, y, words, style = "") => svg("text", { x: x.toFixed(1), y: y.toFixed(1), class: style }, words);
/** Leaves out the middle, since names often differ only at the end. @type {(words: string, most: number) => string} */
const clipped = (words, most) => ([...words].length > most ? [...words].toSpliced(most >> 1, [...words].length - most + 1, "…").join("") : words);

/**
 * An arrow that bends aside by some pixels, and stops short of its ends by a gap.
 * @param {{x: number, y: number, x2: number, y2: number}} at
 */
function arrow({ x, y, x2, y2 }, bend = 0, gap = 8, head = "solid", size = 9) {
  const length = Math.hypot(x2 - x, y2 - y);
  if (length < 2) return [];
  const cx = (x + x2) / 2 + (bend * (y2 - y)) / length, cy = (y + y2) / 2 - (bend * (x2 - x)) / length;
  const angle = Math.atan2(y2 - cy, x2 - cx), leave = Math.atan2(cy - y, cx - x);
  /** @type {(back: number, side: number) => string} */
  const near = (back, side) => `${x2 - back * Math.cos(angle) - side * Math.sin(angle)},${y2 - back * Math.sin(angle) + side * Math.cos(angle)}`;
  return [
    path(`M${x + gap * Math.cos(leave)},${y + gap * Math.sin(leave)} Q${cx},${cy} ${near(gap + size - 1, 0)}`),
    path(`M${near(gap, 0)} L${near(gap + size, size / 2.3)} L${near(gap + size, -size / 2.3)} Z`, head),
  ];
}

/** A message to its own lane hops over it. @type {(at: Spot, bend?: number, head?: string, size?: number) => SVGElement[]} */
const message = (at, bend = 0, head = "solid", size = 9) => arrow(at, at.y === at.y2 && at.top < at.bottom ? bend + 3.5 * at.size : bend, at.size + 1, head, size);
/** @type {(at: Spot) => Label[]} */
const above = ({ x2, y2, size }) => [{ x: x2 + 4, y: y2 - size - 5, anchor: "start" }, { x: x2 - 4, y: y2 - size - 5, anchor: "end" }];
/** @type {(at: Spot) => Label[]} */
const midway = ({ x, y, x2, y2 }) => [0.5, 0.7, 0.3].map((part) => ({ x: x + (x2 - x) * part, y: y + (y2 - y) * part + (y === y2 ? -18 : 4) }));
/** @type {(at: Spot) => Label[]} */
const beside = ({ x, y, size }) => [size + 22, -size - 14].flatMap((dy) => [{ x: x + size + 6, y: y + dy, anchor: "start" }, { x: x - size - 6, y: y + dy, anchor: "end" }]);
/** @type {(at: Spot) => Label[]} */
const overhead = ({ x, x2, top }) => [{ x: (x + x2) / 2, y: top - 6 }];

/** From the bottom of the picture to its top. @type {Record<string, Look>} */
const looks = {
  window: {
    legend: "sliding window",
    draw: ({ x, x2, top, bottom }) => [path(`M${x},${top} H${x2} V${bottom} H${x} Z`, "wash"), path(`M${x2},${top} V${bottom}`)],
    labels: overhead,
  },
  edge: { draw: ({ x2, top, bottom }) => [path(`M${x2},${top} V${bottom}`)], labels: overhead },
  gvt: {
    legend: "GVT",
    draw: ({ x, top, bottom, size }) => [path(`M${size ? 0 : x - 12},${top} H${x} V${bottom} H${size ? 0 : x - 12} Z`, "wash"), path(`M${x},${top} V${bottom}`)],
    labels: overhead,
  },
  clock: { draw: ({ x, y }) => [path(`M0,${y} H${x}`)] },
  output: { legend: "lookahead, up to output time", draw: ({ x, x2, y, size }) => [path(`M${x},${y + size + 6} H${x2} m0,-5 v10`), circle(x, y + size + 6, 2, "solid")] },
  void: { legend: "its cause is undone", draw: (at) => message(at) },
  retracted: { legend: "retracted", draw: (at) => message(at), labels: midway },
  message: { legend: "message", draw: (at) => message(at), labels: midway },
  unordered: { legend: "in receive order", draw: (at) => message(at), labels: midway },
  flying: { legend: "on its way", draw: (at) => message(at), labels: midway },
  anti: {
    legend: "anti-message",
    draw: (at) => message(at, at.size * 4, "hollow", 11),
    labels: (at) => midway(at).map(({ x, y }) => ({ x: x + (at.y2 > at.y ? 26 : -26), y: y - 8, anchor: at.y2 > at.y ? "start" : "end" })),
  },
  straggler: { legend: "straggler", draw: (at) => message(at, 0, "solid", 12) },
  request: {
    legend: "request",
    draw: ({ x, x2, y, size }) => [path(`M${x},${y} v${-2 * size - 2} H${x2}`), path(`M${x2 - 6},${y - 2 * size - 2} h12 l-6,11 Z`, "hollow")],
    labels: ({ x2, y, size }) => [...(size > 5 ? [{ x: x2, y: y - 2 * size - 8 }] : []), { x: x2 + 9, y: y - size, anchor: "start" }],
  },
  evidence: { draw: ({ x, y, size }) => [circle(x, y, size + 7, "")], labels: beside },
  galt: {
    legend: "GALT",
    draw: ({ x, y, size }) => [path(`M${x - 5},${y - size - 3} h5 v${2 * size + 6} h-5`)],
    labels: ({ x, y, size }) => (size > 5 ? [{ x: x + 5, y: y + size + 24, anchor: "start" }] : []),
  },
  undone: {
    legend: "rolled back",
    draw: ({ x, y, size }) => [path(`M${x - size * 0.7},${y + size * 1.6} l${size * 1.4},${size * 1.4} m0,${-size * 1.4} l${-size * 1.4},${size * 1.4}`)],
  },
  pending: { legend: "pending", draw: ({ x, y, size }) => [circle(x, y, size - 1, "hollow")], labels: above },
  event: { legend: "handled", draw: ({ x, y, size }) => [circle(x, y, size, "solid")], labels: above },
  committed: { legend: "committed", draw: ({ x, y, size }) => [path(`M${x - size},${y - size} h${2 * size} v${2 * size} h${-2 * size} Z`, "solid")], labels: above },
  grant: { legend: "grant", draw: ({ x, y, size }) => [path(`M${x},${y - size - 1} l${size + 1},${size + 1} l${-size - 1},${size + 1} l${-size - 1},${-size - 1} Z`, "solid")], labels: (at) => above(at).reverse() },
  finding: { draw: ({ x, y, size }) => [circle(x, y, size + 9, "")], labels: beside },
};
const arrows = ["void", "retracted", "message", "unordered", "flying", "anti", "straggler"];
const layers = Object.keys(looks);

/** Times beyond this are off every scale. */
const far = 1e300;

/** Round numbers from low to high. @type {(low: number, high: number, most: number) => number[]} */
function ticks(low, high, most) {
  const rough = (high - low) / most, power = 10 ** Math.floor(Math.log10(rough));
  const unit = power * ([1, 2, 5].find((n) => n * power >= rough) ?? 10);
  return Array.from({ length: most + 1 }, (_, i) => Number(((Math.ceil(low / unit) + i) * unit).toPrecision(15))).filter((t) => t <= high);
}

/** Sets labels in the first of their places that is free, and leaves out those that have none. */
class Typesetter {
  /** @type {{left: number, right: number, y: number}[]} */
  taken = [];
  /** @param {number} left @param {number} right */
  constructor(left, right) {
    this.left = left;
    this.right = right;
  }
  /** @param {string} words @param {Label[]} places @param {string} style */
  set(words, places, style, small = false) {
    const width = [...words].length * (small ? 6.6 : 8);
    for (const { x, y, anchor } of places) {
      const left = Math.max(this.left, Math.min(this.right - width, anchor === "start" ? x : anchor === "end" ? x - width : x - width / 2));
      if (this.taken.some((box) => left < box.right + 3 && box.left < left + width + 3 && Math.abs(box.y - y) < 13)) continue;
      this.taken.push({ left, right: left + width, y });
      const [at, side] = anchor === "start" ? [left, "start"] : anchor === "end" ? [left + width, "end"] : [left + width / 2, ""];
      return [svg("g", { class: style + (small ? " small" : "") }, write(at, y, words, side + " halo"), write(at, y, words, side))];
    }
    return [];
  }
}

/**
 * Draws the space-time diagram: a lane for each process, and time from left to right.
 * @param {SVGSVGElement} canvas
 * @param {Scene} scene
 * @param {{marks: Mark[], low: number, high: number, recent: number, gone: number, here: Step, kinds: Set<string>}} view
 *   Marks from before the step `recent` are faint, and left out if from before `gone` too. `kinds` are for the legend.
 */
function drawDiagram(canvas, scene, { marks, low, high, recent, gone, here, kinds }) {
  const width = Math.max(480, canvas.clientWidth), n = Math.max(1, scene.lanes.length);
  const pitch = Math.max(27, Math.min(110, ((scene.graph ? 0.44 : 0.33) * innerHeight) / n)), small = pitch < (scene.graph ? 56 : 45), size = small ? 4.5 : 7;
  const names = scene.lanes.map((name) => clipped(name, 16));
  const left = 24 + Math.max(1, ...names.map((name) => [...name].length)) * (small ? 7.5 : 10), right = width - 14;
  const top = 26, bottom = top + n * pitch + 12;
  /** @type {(t: number) => number} */
  const x = (t) => (t >= far ? right - 3 : left + Math.max(-1e3, Math.min(1e3, (t - low) / (high - low))) * (right - left));
  /** @type {(lane: number) => number} */
  const y = (lane) => top + 6 + (lane + 0.5) * pitch;

  const scale = ticks(low, high, Math.floor(width / (high > 1e5 ? 140 : 80)));
  const grid = svg("g", { class: "grid" }, ...scale.map((t) => path(`M${x(t)},${top} V${bottom}`)));
  const axis = svg("g", { class: "axis" }, ...names.map((_, lane) => path(`M${left},${y(lane)} H${right}`, "")));
  axis.append(...scale.map((t) => write(x(t), bottom + 15, String(t), "small")), write(right, bottom + 31, scene.axis + " →", "small end"));

  const shapes = svg("g", { "clip-path": "url(#plot)" }), labels = svg("g", {}), typesetter = new Typesetter(left, right);
  if (here.lane >= 0) shapes.append(svg("g", { class: "here" }, circle(x(here.time), y(here.lane), size + 9, "solid")));
  const drawn = marks
    .filter((m) => m.kind in looks)
    .sort((a, b) => layers.indexOf(a.kind) - layers.indexOf(b.kind))
    .map((m) => ({ m, old: m.from < recent && [...arrows, "undone"].includes(m.kind) && !(m.toLane === here.lane && m.toTime === here.time), at: { x: x(m.time), y: y(m.lane), x2: x(m.toTime), y2: y(m.toLane), top, bottom, size } }))
    .filter(({ m, old }) => !old || m.from >= gone || m.kind === "flying")
    .filter(({ m, at }) => Math.max(at.x, at.x2) >= left && (Math.min(at.x, at.x2) <= right || m.kind === "clock" || m.kind === "gvt"));
  for (const { m, at, old } of drawn) {
    shapes.append(svg("g", { class: m.kind + (old ? " old" : "") }, ...looks[m.kind].draw(at), ...(m.tip ? [svg("title", {}, m.tip)] : [])));
  }
  // Where the picture is crowded, only what the latest steps made has its label.
  const fresh = drawn.length > 50 ? scene.steps.indexOf(here) - 3 : 0;
  const grants = drawn.filter(({ m }) => m.kind === "grant").map(({ at }) => ({ left: at.x - size, right: at.x + size, y: at.y + 4 }));
  for (const { m, at, old } of drawn.reverse()) {
    if (arrows.includes(m.kind)) typesetter.taken.push(...grants.splice(0)); // an arrow's label may fall on a lane that it crosses
    const always = m.lane < 0 || m.kind === "request";
    if (m.label && !old && (always || m.from >= fresh || m.kind === "galt") && at.x2 >= left && (always || at.x2 <= right)) {
      labels.append(...typesetter.set(clipped(m.label, 32), looks[m.kind].labels?.(at) ?? [], m.kind, small));
    }
  }

  const legend = svg("g", { class: "small" });
  let [column, row] = [14, bottom + 50];
  for (const [kind, { legend: words, draw }] of Object.entries(looks).reverse()) {
    if (!words || !kinds.has(kind)) continue;
    const long = [...arrows, "request", "output", "window"].includes(kind) ? 30 : 0;
    const need = Math.max(long, 10) + 26 + words.length * 5.8;
    if (column + need > width - 60) [column, row] = [14, row + 20];
    const offset = { undone: -11, output: -11, request: 6 }[kind] ?? 0, flat = long && kind !== "request" && kind !== "output" || kind === "gvt";
    const at = { x: column + 6 - Math.min(long, 6), y: row + offset, x2: column + Math.max(long - (kind === "request" ? 6 : 0), 6), y2: row + offset, top: row + 7, bottom: row - 7, size: flat ? 0 : 5 };
    legend.append(svg("g", { class: kind }, ...draw(at)), write(column + Math.max(long, 10) + 8, row + 4, words, "start"));
    column += need;
  }

  canvas.setAttribute("viewBox", `0 0 ${width} ${row + 16}`);
  canvas.replaceChildren(
    svg("clipPath", { id: "plot" }, svg("rect", { x: left, y: 0, width: right - left, height: bottom + 8 })),
    svg("rect", { width, height: row + 16, class: "paper" }),
    grid, axis, shapes, labels, legend,
    ...names.map((name, lane) => write(left - 10, y(lane) + 5, name, small ? "end" : "end name")),
  );
}

/**
 * Draws the wait-for graph, with the federates on a ring.
 * @param {SVGSVGElement} canvas
 * @param {Scene} scene
 * @param {Mark[]} marks
 */
function drawGraph(canvas, scene, marks) {
  const n = scene.lanes.length, width = 390, r = n <= 6 ? 24 : 15;
  // If one name is too long for its circle, all stand outside the ring.
  const long = scene.lanes.some((name) => [...name].length > (n <= 6 ? 6 : 3));
  const margin = long ? 16 : 0, height = (n <= 2 ? 90 : n <= 6 ? 240 : 300) + 2 * margin, typesetter = new Typesetter(0, width);
  /** @type {(lane: number) => {x: number, y: number}} */
  const place = (lane) => {
    const angle = n <= 2 ? Math.PI * (1 - lane) : 2 * Math.PI * (lane / n - 0.25);
    return { x: width / 2 + (n <= 2 ? 90 : n <= 6 ? 125 : long ? 105 : 165) * Math.cos(angle), y: height / 2 + (n <= 2 ? -10 - margin : (height / 2 - margin - r - (n <= 6 ? 22 : 4)) * Math.sin(angle)) };
  };
  const edges = marks.filter((m) => m.kind === "waits").map((m, _, all) => {
    const from = place(m.lane), to = place(m.toLane), mutual = all.some((e) => e.lane === m.toLane && e.toLane === m.lane);
    const bend = mutual || (m.toLane - m.lane + n) % n > n / 2 ? 22 : -22; // inwards, away from the circles in between
    return svg("g", { class: "waits" }, ...arrow({ ...from, x2: to.x, y2: to.y }, bend, r + 3), svg("title", {}, `${scene.lanes[m.lane]} waits for ${scene.lanes[m.toLane]}`));
  });
  const nodes = marks.filter((m) => ["running", "blocked", "grantable"].includes(m.kind)).map((m) => {
    const { x, y } = place(m.lane), name = scene.lanes[m.lane], state = (m.label ?? "") + (m.kind === "grantable" ? ", grantable" : "");
    const up = n > 2 && y < height / 2 - 1, outside = up ? y - r - 7 : y + r + 16, side = Math.sign(x - width / 2);
    /** @type {Label} */
    const at = n <= 6 || Math.abs(x - width / 2) < 1 ? { x, y: outside } : { x: x + side * (r + 5), y: y + 4 + (y - height / 2) / 10, anchor: side > 0 ? "start" : "end" };
    const lines = [...(long ? [clipped(name, n <= 6 ? 18 : 11)] : []), ...(n <= 6 ? [state] : [])];
    const words = lines.flatMap((line, i) => typesetter.set(line, [0, up ? -14 : 14].map((dy) => ({ ...at, y: at.y + dy + 14 * (up ? i + 1 - lines.length : i) })), "", true));
    const style = [...name].length <= 3 && n <= 6 ? "name" : "small";
    return svg("g", { class: m.kind }, circle(x, y, r, "hollow"), write(x, y + 5, long ? "" : name, style), ...words, svg("title", {}, `${name}: ${state}`));
  });
  canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
  canvas.replaceChildren(...edges, ...nodes);
}

/**
 * Gives a drawing as an SVG file. Its styles become attributes, which every program understands.
 * @param {SVGSVGElement} canvas
 */
function standalone(canvas) {
  const copy = /** @type {SVGSVGElement} */ (canvas.cloneNode(true)), twins = copy.querySelectorAll("*");
  canvas.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    const names = element.matches("g") ? ["opacity"] : element.matches("title") ? [] : ["fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray", "stroke-linejoin"];
    if (element.matches("text")) names.push("font-family", "font-size", "font-weight", "text-anchor");
    for (const name of names) twins[i].setAttribute(name, style.getPropertyValue(name).replaceAll("px", "").replace("currentcolor", style.color));
    twins[i].removeAttribute("class");
  });
  copy.setAttribute("width", String(canvas.viewBox.baseVal.width));
  copy.setAttribute("height", String(canvas.viewBox.baseVal.height));
  return new XMLSerializer().serializeToString(copy);
}
