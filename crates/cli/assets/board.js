
// Sends commands to the program, and shows the views that come back.

// Long enough to see a roll or a move before the next one.
const PAUSE_MS = 350;
const LOOK = { for: "app", do: "look" };
const CONTROLS = "button, a, select, input, textarea, [data-spot]";

const byId = (id) => document.getElementById(id);
const spots = new Spots(byId("spots"), byId("chooser"), command);
const shown = {};
let revision = -1;
let queue = Promise.resolve();
let timer;
let unanswered = 0;
let viewer;
let audio;

// Requests go one at a time, so that each knows the revision that the one before it left.
function request(address, makeBody) {
  queue = queue.then(async () => {
    clearTimeout(timer);
    try {
      const response = await fetch(address, { method: "POST", body: makeBody() });
      if (response.ok) show(await response.json());
      else complain(await response.text());
      // A game or a job goes on after a text that was too large.
      if (response.status === 413) send(LOOK);
    } catch (error) {
      console.error(error);
      complain("oihan does not answer. It may have been closed.");
    }
  });
  return queue;
}

function send(message) {
  return request("command", () => JSON.stringify({ revision: Math.max(revision, 0), message }));
}

async function sendAndWait(message) {
  document.body.ariaBusy = ++unanswered > 0;
  await send(message);
  document.body.ariaBusy = --unanswered > 0;
}

// A second click that comes before the first is answered was aimed at a board that is gone.
async function command(message) {
  if (!unanswered) await sendAndWait(message);
}

function complain(text) {
  byId("notice").textContent = text;
}

// What a control is known by when its region has been replaced.
const nameOf = (control) => control.dataset.spot ?? control.ariaLabel ?? control.closest("label")?.textContent ?? control.textContent;

function show(view) {
  const focused = document.activeElement.closest(CONTROLS);
  const { notice, ...regions } = view.regions;
  const hasChanged = view.revision !== revision;
  revision = view.revision;

  if (hasChanged || notice) byId("notice").innerHTML = notice;
  // A list or a box whose change was refused goes back to what it was.
  if (notice) document.querySelectorAll("option, input").forEach(resetControl);

  for (const [id, html] of Object.entries(regions)) {
    if (shown[id] === html) continue;
    byId(id).innerHTML = shown[id] = html;
    if (id === "report") startReport();
  }
  if (hasChanged) preview(null);

  const size = byId("picture").querySelector("svg")?.viewBox.baseVal;
  byId("board").style.setProperty("--aspect", size ? size.width / size.height : 1);
  spots.update(view.routes, view.marked, hasChanged);

  if (focused && !focused.isConnected) {
    const same = [...document.querySelectorAll(CONTROLS)].find((it) => nameOf(it) === nameOf(focused));
    same?.focus({ preventScroll: true });
  }
  if (view.sound && byId("sound").checked) beep(view.sound === "capture" ? 220 : 520);
  if (view.next) timer = setTimeout(() => send(view.next), PAUSE_MS);
}

function resetControl(control) {
  if (control.matches("option")) control.selected = control.defaultSelected;
  else if (control.dataset.send) control.checked = control.defaultChecked;
}

function startReport() {
  viewer?.abort();
  if (!byId("viewer")) return;

  byId("controls").lastElementChild.before(byId("from-step").content);
  viewer = new AbortController();
  startViewer(viewer.signal);
}

// Draws the play of a table's row on the board, or with null takes it away.
function preview(row) {
  byId("picture").innerHTML = row?.querySelector("template")?.innerHTML ?? shown.picture;
  byId("picture").dataset.previewed = row?.dataset.choice ?? "";
}

function makeChoice(row) {
  command({ ...JSON.parse(row.closest("[data-choose]").dataset.choose), text: row.dataset.choice });
}

function beep(pitch) {
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: pitch, type: "triangle" });
  const volume = new GainNode(audio, { gain: 0.2 });
  volume.gain.setTargetAtTime(0, audio.currentTime, 0.03);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.2);
}

function openFile(file) {
  if (!file) return;
  history.replaceState(null, "", location.pathname);
  request("file", () => file);
}

const rowOf = (event) => event.target.closest("[data-choice]");
// A finger cannot point without pressing, so its first tap on a row only draws the play.
let rowOfLastTap = null;

byId("results").addEventListener("pointerover", (event) => preview(rowOf(event)));
byId("results").addEventListener("pointerleave", (event) => event.pointerType === "mouse" && preview(null));
byId("results").addEventListener("focusin", (event) => preview(rowOf(event)));
byId("results").addEventListener("focusout", () => preview(null));
byId("results").addEventListener("click", (event) => {
  const row = rowOf(event);
  if (row && (event.pointerType !== "touch" || row === rowOfLastTap)) makeChoice(row);
  rowOfLastTap = row;
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("button[data-send], input[data-send]");
  if (!control) return;
  if (unanswered) return event.preventDefault();

  const message = JSON.parse(control.dataset.send);
  if ("fromStep" in control.dataset) message.position = document.querySelector(".step.current").dataset.position;
  command(message);
});

document.addEventListener("change", ({ target }) => {
  if ("menu" in target.dataset) sendAndWait(JSON.parse(target.value));
  else if (target.type === "file") openFile(target.files[0]);
  else if (target.id === "sound") localStorage.sound = target.checked;
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  await command({ ...JSON.parse(form.dataset.send), text: form.elements.text.value });
  if (!byId("notice").textContent) form.reset();
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;

  if (event.key === "Enter" && event.target.matches("textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  } else if (event.key === "Enter" && rowOf(event)) {
    makeChoice(rowOf(event));
  } else if (!event.target.matches("textarea, select")) {
    const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
    buttons.find((button) => button.ariaKeyShortcuts === event.key.toLowerCase())?.click();
  }
});

document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});

byId("sound").checked = localStorage.sound === "true";
send(LOOK);
