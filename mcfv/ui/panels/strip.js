// Draws the episode strip from strip.py's data. Text only ever goes in through textContent.

const WALK_KEYS = {
  ArrowRight: "next",
  PageDown: "next",
  ArrowLeft: "back",
  ArrowUp: "back",
  PageUp: "back",
  ArrowDown: "finish",
};

function add(parent, tag, className, text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(element);
}

function drawChain(chain, data, choose) {
  for (const step of data.steps) {
    const link = add(chain, "li", "link");
    const button = add(link, "button", "step");
    add(button, "span", "state", step.state);
    add(button, "span", "return", step.return);
    add(button, "span", "visit", step.visit);
    button.style.setProperty("--colour", step.colour);
    button.style.setProperty("--ink", step.ink);
    button.classList.toggle("counts", step.counts);
    button.classList.toggle("muted", Boolean(step.visit) && !step.counts);
    button.ariaPressed = step.k === data.chosen;
    button.disabled = !data.choosable;
    button.onclick = () => choose(step.k);
    const summed = data.chosen !== null && step.k >= data.chosen;
    add(add(link, "span", "arrow"), "span", summed ? "reward summed" : "reward", step.reward);
  }
  add(chain, "li", "end", data.end);
}

function drawPager(pager, data, choose) {
  const [first, last] = [data.steps[0].k, data.steps.at(-1).k];
  const text = (n) => n.toLocaleString("en");
  add(pager, "span", "", `Steps ${text(first)}–${text(last)} of ${text(data.length)}`);
  for (const [label, step] of [["Earlier", first - data.page], ["Later", last + 1]]) {
    const button = add(pager, "button", label, label);
    button.disabled = step < 0 || step >= data.length;
    button.onclick = () => choose(step);
  }
  const box = add(add(pager, "label", "", "Go to step "), "input", "go");
  Object.assign(box, { type: "number", min: 0, max: data.length - 1, value: data.chosen });
  box.onchange = () => Number.isFinite(box.valueAsNumber) && choose(Math.trunc(box.valueAsNumber));
}

// Whether a key belongs to the control that has the focus, rather than to the walk-through.
function isForControl(event, target, tabbed) {
  if (!event.key.startsWith("Arrow")) return false;
  if (target.matches("input[type=number]")) return /Left|Right/.test(event.key);
  if (target.matches("textarea, [aria-expanded=true], [type=text]:not([role=combobox])")) return true;
  return tabbed && Boolean(target.closest("[role=combobox], [role=radiogroup]"));
}

// Presses the walk-through's buttons by key, one at a time, since quick clicks merge into one.
function listenForKeys() {
  const stop = new AbortController();
  const queue = [];
  let tabbed = false;
  let waiting = null;

  function pressNext() {
    clearTimeout(waiting);
    if (queue.length && document.querySelector(".stApp[aria-busy], .st-key-walk-next :disabled")) {
      waiting = setTimeout(pressNext, 100); // the connection is coming back
      return;
    }
    waiting = queue.length ? setTimeout(pressNext, 10_000) : null; // in case no answer comes
    document.querySelector(`.st-key-walk-${queue.shift()} button`)?.click();
  }

  function onKey(event) {
    const target = event.composedPath()[0];
    tabbed ||= event.key === "Tab";
    if (event.key === "Enter" && target.type === "number") setTimeout(() => target.blur());
    const action = WALK_KEYS[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    if (isForControl(event, target, tabbed)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!(event.repeat && waiting)) queue.push(action);
    if (!waiting) pressNext();
  }

  // Capturing puts these before the page's own handlers: a focused slider would move γ.
  const options = { capture: true, signal: stop.signal };
  addEventListener("keydown", onKey, options);
  addEventListener("pointerdown", () => (tabbed = false), options);
  return { pressNext, stop: () => stop.abort() };
}

function drawPanels(panels, data) {
  for (const [heading, ...lines] of data.panels) {
    const panel = add(panels, "div", "panel");
    add(panel, "div", "heading", heading);
    for (const line of lines) add(panel, "div", "line", line);
  }
  // Each measurement that follows a change lays the page out again, so they all come first.
  const fits = [...panels.children].map((panel) => [panel, panel.clientWidth / panel.scrollWidth]);
  for (const [panel, fit] of fits.filter(([, fit]) => fit < 1)) {
    panel.style.fontSize = `${Math.max(fit, 0.75) - 0.01}em`;
    panel.style.whiteSpace = "pre-wrap"; // for what is still too long
  }
}

export default function ({ data: [data], parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".strip") ?? add(parentElement, "div", "strip");
  const focused = parentElement.activeElement?.classList[0];
  const place = [...root.querySelectorAll(".step")].indexOf(parentElement.activeElement);
  const scrolled = root.querySelector(".chain")?.scrollLeft ?? 0;
  const choose = (step) => setTriggerValue("step", step);

  root.replaceChildren();
  root.classList.toggle("bare", !data.panels);
  root.classList.toggle("walking", Boolean(data.walking));
  if (data.title) add(root, "div", "title", data.title);
  const chain = add(root, "ol", "chain");
  chain.ariaLabel = `Episode ${data.episode}`;
  drawChain(chain, data, choose);
  if (data.length > data.page && !data.walking) drawPager(add(root, "div", "pager"), data, choose);
  if (data.panels) drawPanels(add(root, "div", "panels"), data);

  // Keep the chosen step in view, and the keyboard where it was.
  const chosen = chain.querySelector("[aria-pressed=true]");
  const { offsetLeft, offsetWidth } = chosen?.parentElement ?? chain.lastChild;
  const atLeast = offsetLeft + offsetWidth + chain.lastChild.offsetWidth * 2 - chain.clientWidth;
  chain.scrollLeft = Math.min(Math.max(scrolled, atLeast), offsetLeft - 20);
  if (focused) {
    root.querySelectorAll(`.${focused}`)[Math.max(place, 0)]?.focus({ preventScroll: true });
  }

  if (data.walking) {
    (root.keys ??= listenForKeys()).pressNext();
  } else {
    root.keys?.stop();
    root.keys = null;
  }
  return () => root.keys?.stop();
}
