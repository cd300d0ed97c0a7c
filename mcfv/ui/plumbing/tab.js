// The browser's half of tab.py: keeps typed texts, carries on after a break, and keeps Back useful.

const PREFIX = "mcfv:";

// Texts by name, each with its earlier versions. Storage may be refused or full, and then they
// last only until a reload.
function openTexts() {
  const all = {};
  try {
    for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX))) {
      all[key.slice(PREFIX.length)] = JSON.parse(sessionStorage[key]);
    }
  } catch (error) {
    console.warn(error);
  }

  function set(name, versions) {
    all[name] = versions;
    try {
      sessionStorage.removeItem(PREFIX + name); // so that a text too long is not read as an older one
      sessionStorage.setItem(PREFIX + name, JSON.stringify(versions));
    } catch (error) {
      console.warn(error);
    }
  }
  return { all, set };
}

// The address of a walk-through, less how far it has got.
function walkOf(address) {
  const url = new URL(address, location);
  if (!url.searchParams.has("walk")) return null;
  url.searchParams.delete("walk");
  url.searchParams.delete("episode");
  return url.href;
}

// Streamlit adds a history entry for each change of address. Allow one for each thing that the
// visitor does, and none for a move in a walk-through.
function thinHistory() {
  const push = history.pushState.bind(history);
  let acted = false;
  for (const type of ["pointerdown", "click", "keydown", "input"]) {
    addEventListener(type, () => (acted = true), { capture: true });
  }
  history.pushState = (state, title, address) => {
    const isMove = walkOf(address) !== null && walkOf(address) === walkOf(location);
    if (acted && !isMove) push(state, title, address);
    else history.replaceState(state, title, address);
    acted = false;
  };
}

// Streamlit stores the theme for one page only, and lets a sidebar once opened override Present.
function mendSettings() {
  const isOpenSidebar = (key, value) => key.startsWith("stSidebarCollapsed-") && value === "false";
  const store = Storage.prototype.setItem;
  Storage.prototype.setItem = function (key, value) {
    if (isOpenSidebar(key, value)) return this.removeItem(key);
    store.call(this, key, value);
    if (!key.startsWith("stActiveTheme-")) return;
    for (const link of document.querySelectorAll(".st-key-top-bar a")) {
      const path = new URL(link.getAttribute("href") || ".", location).pathname;
      store.call(this, key.replace(/\/.*(?=-v\d+$)/, path), value);
    }
  };
  try {
    for (const [key, value] of Object.entries(localStorage)) {
      if (isOpenSidebar(key, value)) localStorage.removeItem(key);
    }
  } catch (error) {
    console.warn(error); // storage may be refused
  }
}

// The size of type at which the window holds a slide of 64 by 36 rem, in steps of one pixel.
function slideZoom() {
  const pixels = Math.floor(Math.min(innerWidth / 64, innerHeight / 36));
  return Math.min(Math.max(1, pixels / 16), 4);
}

function moveSidebarIfAsked({ target }) {
  if (target.closest?.(".st-key-to-sidebar button")) {
    document.querySelector("[data-testid=stExpandSidebarButton]")?.click();
  }
  const coversPage = innerWidth < 768;
  if (coversPage && target.closest?.(".st-key-to-page button")) {
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  }
}

function start() {
  const app = document.querySelector(".stApp");
  const texts = openTexts();
  let server = null; // what the server last said
  let heard = {}; // each text as it last came, since one that comes again is older than any typing
  let send = null;
  let awaitingAnswer = false;
  let typedMeanwhile = false;
  let wasConnected = true;

  // Until the answer is drawn, the controls on screen are unknown to the server: see style.css.
  function greet(onScreen) {
    awaitingAnswer = app.ariaBusy = true;
    typedMeanwhile = false;
    heard = {};
    send("greeting", { texts: texts.all, onScreen });
  }

  function measure() {
    if (server.zoom !== null && server.zoom !== slideZoom()) send("zoom", slideZoom());
  }

  function onInput({ target }) {
    const name = target.closest?.("[class*=st-key-kept-]")?.className.match(/st-key-kept-(\S+)/)[1];
    if (!name) return;
    texts.set(name, [target.value, ...(texts.all[name] ?? []).slice(1)]);
    typedMeanwhile ||= Boolean(app.ariaBusy);
  }

  function onStatus() {
    const connected = app.dataset.testConnectionState === "CONNECTED";
    const answered = !awaitingAnswer && app.dataset.testScriptState === "notRunning";
    if (connected && (!wasConnected || (answered && typedMeanwhile))) greet(true);
    else if (answered) app.ariaBusy = null;
    if (connected && answered && !app.ariaBusy) measure();
    wasConnected = connected;
  }

  addEventListener("input", onInput, { capture: true });
  addEventListener("click", moveSidebarIfAsked);
  addEventListener("resize", onStatus);
  new MutationObserver(onStatus).observe(app, {
    attributeFilter: ["data-test-connection-state", "data-test-script-state"],
  });
  thinHistory();
  mendSettings();

  return function hear({ data, setTriggerValue }) {
    const before = server;
    [server, send] = [data, setTriggerValue];
    if (before === null) {
      // After a reload, what was in the box is newer than the address, even if it was never sent.
      const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
      if (Object.keys(texts.all).length) greet(isReload);
    } else if (data.session !== before.session) {
      greet(true);
    } else if (data.greetings > before.greetings) {
      awaitingAnswer = false;
    }
    if (!awaitingAnswer && !typedMeanwhile) {
      for (const [name, versions] of Object.entries(data.changes)) {
        if (heard[name] !== JSON.stringify(versions)) texts.set(name, versions);
        heard[name] = JSON.stringify(versions);
      }
    }
    onStatus();
  };
}

export default function (component) {
  (window.mcfvTab ??= start())(component);
}
