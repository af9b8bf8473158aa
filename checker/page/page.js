
// Steps through the scene. Users' names reach the page only as text nodes.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return element;
}

/** @type {(id: string) => HTMLElement} */
const part = (id) => typed(id, HTMLElement);

/** @type {(tag: string, style: string, ...children: (Node | string)[]) => HTMLElement} */
function html(tag, style, ...children) {
  const element = document.createElement(tag);
  element.className = style;
  element.append(...children);
  return element;
}

/** @type {Scene} */
const scene = JSON.parse(part("scene").textContent ?? "");
const last = scene.steps.length - 1;
const slider = typed("slider", HTMLInputElement), speed = typed("speed", HTMLSelectElement), canvas = typed("diagram", SVGSVGElement);
const kinds = new Set(scene.marks.map((m) => m.kind));
const breaches = scene.findings.flatMap((f) => [f, ...f.repeats].filter((l) => l.step > 0).map(({ step }) => ({ step, law: f.law })));

let now = 0;
let timer = 0;
/** How many steps the time axis is fitted to. */
let span = last <= 150 ? Math.max(last, 8) : 60;

/**
 * The stretch of time in which the steps around this one happen. It moves in jumps, so that the eye can follow.
 * @param {number[]} musts Times that it has to hold.
 */
function range(musts) {
  const jump = Math.ceil(span / 3), to = span >= last ? last : (Math.floor(now / jump) + 1) * jump, from = Math.max(0, to - span);
  const times = scene.marks.filter((m) => from <= m.from && m.from <= to && m.kind in looks).flatMap((m) => (span >= last ? [m.time, m.toTime] : [m.toTime]));
  const near = times.filter((t) => Math.abs(t) < far).sort((a, b) => a - b), here = musts.filter((t) => now > 0 && Math.abs(t) < far);
  // A few times far ahead, such as a request for the end of the run, must not squeeze the rest.
  const most = near[Math.floor(near.length * 0.9)] ?? 0, first = near[0] ?? 0;
  const end = near.findLast((t) => span >= last && near.length < 60 || t <= most + 2 * (most - first)) ?? 0;
  const low = Math.min(first, ...here), high = Math.max(end, ...here), margin = (high - low || Math.abs(high) / 4 || 1) * 0.04;
  return { low: low - margin, high: high + (high > low ? 1.5 : 25) * margin };
}

/** A ring round the place of a step that has been reached. @type {(kind: string, step: number, label: string) => Mark[]} */
function ring(kind, step, label) {
  const { lane, time } = scene.steps[step];
  return step <= now && lane >= 0 ? [{ kind, lane, time, toLane: lane, toTime: time, from: now, label }] : [];
}

function drawPictures() {
  const marks = scene.marks.filter((m) => m.from <= now && now < (m.until ?? Infinity));
  const flags = breaches.flatMap(({ step, law }) => ring("finding", step, step === now ? law : ""));
  const evidence = [...new Map(scene.findings.flatMap((f) => (f.step === now ? f.evidence : [])).map((e) => [e.step, e.place]))]
    .flatMap(([step, place]) => ring("evidence", step, place));
  drawDiagram(canvas, scene, { marks: [...marks, ...flags, ...evidence], ...range([...evidence.map((m) => m.time), scene.steps[now].time]), recent: span >= last ? 0 : now - span / 3, gone: now - 3 * span, here: scene.steps[now], kinds });
  if (scene.graph) drawGraph(typed("graph", SVGSVGElement), scene, marks);
}

/** @type {(lane: number, step: number) => string[] | undefined} */
const rowAt = (lane, step) => scene.steps.findLast((s, i) => i <= step && s.rows?.[lane])?.rows?.[lane];

function drawPanel() {
  const rows = scene.lanes.flatMap((name, lane) => {
    const row = rowAt(lane, now), before = rowAt(lane, Math.max(0, now - 1));
    return row ? [html("tr", "", html("td", "", clipped(name, 14)), ...row.map((cell, i) => html("td", cell === before?.[i] ? "" : "changed", cell)))] : [];
  });
  part("panel").replaceChildren(html("tr", "", ...scene.headings.map((heading) => html("th", "", heading))), ...rows);
  part("status").textContent = scene.steps.findLast((s, i) => i <= now && s.status)?.status ?? "";
  // The side grows to fit the table and never shrinks, so that the diagram keeps still.
  const box = part("state"), lack = box.scrollWidth - box.clientWidth;
  if (lack > 0) document.body.style.setProperty("--side", `${box.offsetWidth + lack + 16}px`);
}

const columns = scene.lanes.flatMap((name, lane) => {
  const entries = scene.steps.flatMap((s, step) => (s.entries ?? []).filter((e) => e.lane === lane).map((e) => ({ ...e, step })));
  const list = html("ol", "");
  return scene.steps[0].rows?.[lane] ? [{ lane, entries, list, box: html("div", "column", html("h2", "", name), list) }] : [];
});

function drawColumns() {
  for (const { entries, list } of columns) {
    list.replaceChildren(...entries.filter((e) => e.step <= now).slice(-100).map((e) => {
      const item = html("li", e.kind + (e.step === now ? " now" : ""), e.text);
      item.onclick = () => jump(e.step);
      return item;
    }));
  }
  for (const { list } of columns) list.scrollTop = list.scrollHeight;
  const box = columns.find(({ lane }) => lane === scene.steps[now].lane)?.box, strip = part("columns");
  if (box && !timer) strip.scrollLeft = Math.max(box.offsetLeft + box.offsetWidth - strip.clientWidth, Math.min(strip.scrollLeft, box.offsetLeft));
}

/** A button that leads to a line, or plain words if the line is not on this page. @type {(l: Link, words: string, style?: string) => HTMLElement} */
function lead(l, words, style = "") {
  const element = html(l.step > 0 ? "button" : "span", style, words);
  element.title = l.step > 0 ? l.text : `Not on this page: view it with --at ${l.place.replace("line ", "")}`;
  if (l.step > 0) element.onclick = () => jump(l.step);
  return element;
}

const cards = scene.findings.map((f) => html("article", "",
  html("p", "", lead(f, f.law, "law"), " ", html("small", "", f.place + (f.step > 0 ? "" : ", not on this page"))),
  html("p", "", f.text),
  ...f.evidence.map((e) => html("p", "lesser", lead(e, e.place), " ", e.text)),
  ...(f.count > 1 ? [html("p", "lesser", `${f.count - 1} more: `, ...f.repeats.slice(0, 5).flatMap((r) => [lead(r, r.place), " "]))] : []),
  html("p", "lesser", html("b", "", "The law: "), `${f.statement} (${f.source})`),
));

/** @param {number} step */
function go(step) {
  now = Math.max(0, Math.min(last, step));
  slider.value = String(now);
  part("position").textContent = `${now} / ${last}`;
  part("sentence").textContent = scene.steps[now].text;
  part("place").textContent = scene.steps[now].place;
  scene.findings.forEach((f, i) => cards[i].classList.toggle("now", [f, ...f.repeats].some((l) => l.step > 0 && l.step === now)));
  const card = cards.find((c) => c.classList.contains("now"));
  if (card) part("findings").scrollTop = card === cards[0] ? 0 : card.offsetTop - 8;
  drawPanel();
  drawPictures();
  drawColumns();
}

function pause() {
  clearTimeout(timer);
  timer = 0;
  part("start").textContent = "Start";
}

function play() {
  part("start").textContent = "Pause";
  timer = setTimeout(play, Number(speed.value));
  go(now === last ? 0 : now + 1);
  if (now === last) pause();
}

/** @param {number} step */
function jump(step) {
  pause();
  go(step);
}

/** @param {number} factor */
function zoom(factor) {
  span = Math.max(8, Math.min(Math.max(last, 8), Math.round(span * factor)));
  drawPictures();
}

/** Saves the diagram in its light colours, for paper. */
function save() {
  const root = document.documentElement.dataset, { theme } = root, link = document.createElement("a");
  root.theme = "light";
  link.href = "data:image/svg+xml," + encodeURIComponent(standalone(canvas));
  root.theme = theme ?? "";
  link.download = `warpcheck-step-${now}.svg`;
  link.click();
}

function switchTheme() {
  const root = document.documentElement.dataset;
  root.theme = (root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches) ? "light" : "dark";
}

function nextFinding() {
  const steps = breaches.map(({ step }) => step).sort((a, b) => a - b);
  if (steps.length > 0) jump(steps.find((step) => step > now) ?? steps[0]);
}

/** Each button's id, its keys and what it does. @type {[string, string[], () => void][]} */
const controls = [
  ["start", [" "], () => (timer ? pause() : play())],
  ["reset", ["Home"], () => jump(0)],
  ["back", ["ArrowLeft"], () => jump(now - 1)],
  ["forward", ["ArrowRight"], () => jump(now + 1)],
  ["", ["End"], () => jump(last)],
  ["verdict", ["f"], nextFinding],
  ["in", ["+", "="], () => zoom(0.5)],
  ["out", ["-"], () => zoom(2)],
  ["save", [], save],
  ["theme", [], switchTheme],
];
for (const [id, , act] of controls) if (id) part(id).onclick = act;
addEventListener("keydown", (event) => {
  const act = controls.find(([, keys]) => keys.includes(event.key))?.[2];
  const own = event.target instanceof Element && event.target.matches(event.key === " " ? "button, select, summary" : "select");
  if (!act || own || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act();
});
slider.max = String(last);
slider.oninput = () => jump(Number(slider.value));
addEventListener("resize", drawPictures);

document.title = part("title").textContent = scene.title;
part("verdict").className = scene.verdict;
part("verdict").textContent = { holds: "✓ the laws hold", violated: "✗ a law is broken", inconclusive: "? inconclusive" }[scene.verdict];
document.body.className = scene.lanes.length > 8 ? "many" : scene.graph ? "wordy" : "few";
document.body.classList.toggle("sparse", scene.lanes.length <= 4 && !scene.graph && cards.length === 0);
part("columns").append(...columns.map(({ box }) => box));
part("findings").append(html("h2", "", cards.length === 1 ? "1 finding" : `${cards.length} findings`), ...cards);
part("findings").hidden = cards.length === 0;
part("waits").hidden = part("end").hidden = !scene.graph;
part("summary").textContent = "At the end of the log: " + scene.ending[0];
part("ending").textContent = scene.ending.slice(1).join("\n").trim();
part("caveats").textContent = scene.caveats.join(" ");
part("remarks").append(...scene.remarks.map((remark) => html("li", "", remark)));
for (const { step, law } of breaches) {
  const flag = lead({ step, text: law, place: "" }, "▼");
  flag.style.left = `calc(8px + (100% - 16px) * ${step / last})`;
  part("track").append(flag);
}

/** A link may name its step: page.html#12. */
const arrive = () => jump(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : scene.open);
addEventListener("hashchange", arrive);
arrive();
