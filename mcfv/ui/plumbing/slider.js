// The browser's half of slider.py. Only one move is on its way at a time, so none goes stale.

const PATIENCE = 3000; // ms. A move is lost if the connection breaks.

function start(root) {
  const [input, box] = root.querySelectorAll("input");
  let value = null; // which may lie between two of the slider's steps
  let send = null;
  let server = null; // what the server last said
  let held = false; // by a pointer, or by a key that repeats
  let moved = false; // since the last report
  let awaited = null; // the id of the move that the server has yet to answer
  let timer = null;
  let link = null; // to another page, clicked before the last move was answered

  function show(now) {
    if (now === value) return; // and leave what is being typed
    value = input.value = input.ariaValueText = box.value = box.ariaValueNow = now;
    input.style.setProperty("--share", value);
  }

  function move(to) {
    show(to);
    moved = true;
    report();
  }

  function report() {
    const isNews = moved || (server.move.held && !held);
    if (!isNews || awaited || (held && !server.live)) return;
    clearTimeout(timer);
    if (document.querySelector(".stApp[aria-busy]")) {
      timer = setTimeout(report, 100); // tab.js is bringing a new session up to date
      return;
    }
    [moved, awaited, timer] = [false, Math.random(), setTimeout(tryAgain, PATIENCE)];
    send("move", { value, held, id: awaited });
  }

  function tryAgain() {
    if (!awaited || !root.isConnected) return;
    followLink();
    [moved, awaited] = [true, null];
    report();
  }

  // A move that came together with a change of page would be lost.
  function holdLink(event) {
    if (!root.isConnected) return removeEventListener("click", holdLink, { capture: true });
    const isPlainClick = event.isTrusted && !(event.ctrlKey || event.metaKey || event.shiftKey);
    const clicked = event.target.closest?.("[data-testid=stPageLink] a");
    if (!clicked || !isPlainClick || !(awaited || moved)) return;
    event.preventDefault();
    event.stopPropagation();
    link = clicked;
  }

  function followLink() {
    link?.click();
    link = null;
  }

  function typed() {
    const number = box.value.trim() ? Number(box.value.replace(",", ".")) : NaN;
    return number >= 0 && number <= 1 ? number : null;
  }

  function letGo() {
    held = false;
    report();
  }

  function lift() {
    letGo();
    if (server.presenting) input.blur(); // or a clicker that sends arrows would move it
  }

  addEventListener("click", holdLink, { capture: true });
  box.oninput = () => box.setCustomValidity("");
  box.onchange = () => {
    if (typed() !== null) return move(typed());
    box.setCustomValidity("γ is a number from 0 to 1.");
    if (box.matches(":focus")) box.reportValidity();
  };
  box.onblur = () => {
    box.value = value;
    box.setCustomValidity("");
  };
  box.onkeydown = ({ key }) => {
    const step = { ArrowUp: 0.01, ArrowDown: -0.01 }[key];
    if (step) move(Math.min(Math.max(Number((value + step).toFixed(6)), 0), 1));
    if (key === "Enter" && server.presenting) box.blur(); // as in `lift`
  };
  input.oninput = () => move(input.valueAsNumber);
  input.onpointerdown = ({ button }) => {
    held = button === 0;
    addEventListener("pointerup", lift, { once: true }); // which may happen anywhere
  };
  input.onkeydown = (event) => {
    if (event.key.startsWith("Page")) event.preventDefault(); // a presenter's clicker sends these
    held ||= event.repeat;
  };
  input.onkeyup = input.onpointercancel = input.onblur = letGo;

  return function hear({ data: [data], setStateValue }) {
    [server, send] = [data, setStateValue];
    if (data.move.id === awaited) awaited = null;
    if (!awaited && !moved && !held) show(data.value);
    report();
    if (!awaited && !moved) setTimeout(followLink); // once the address has caught up too
  };
}

export default function (component) {
  const root = component.parentElement.querySelector(".slider");
  (root.hear ??= start(root))(component);
}
