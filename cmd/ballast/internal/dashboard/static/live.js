// Keeps a page live. The server renders everything; this file patches what changed and shows local times.
"use strict";

const main = document.querySelector("main");
const dialog = document.querySelector("dialog");
const dialogReason = dialog.querySelector("input");
const dialogYes = dialog.querySelector("[value=yes]");
const toast = document.querySelector("#toast");
// All addresses are relative to this one, which holds the token.
const root = new URL(document.baseURI).pathname;

// The server speaks at least every 5 seconds, so this much silence means a connection that hangs.
const silenceLimit = 20000;
let stream, watchdog;

function connect() {
  disconnect();
  // A browser allows six connections to a host, so hidden tabs give theirs up.
  if (document.hidden) return;
  stream = new EventSource("live/" + location.pathname.slice(root.length) + location.search);
  stream.onmessage = (event) => {
    heard();
    show(JSON.parse(event.data));
  };
  stream.addEventListener("alive", heard);
  stream.onerror = () => reconnect(2000);
  watchdog = setTimeout(reconnect, silenceLimit, 0);
}

function disconnect() {
  stream?.close();
  clearTimeout(watchdog);
}

function heard() {
  document.body.dataset.link = "live";
  clearTimeout(watchdog);
  watchdog = setTimeout(reconnect, silenceLimit, 0);
}

function reconnect(delay) {
  disconnect();
  document.body.dataset.link = "lost";
  watchdog = setTimeout(connect, delay);
}

function show(html) {
  const next = document.createElement("template");
  next.innerHTML = html;
  localize(next.content);
  const focused = document.activeElement;
  patchChildren(main, next.content);
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

// Nodes that stay are reused, so focus, selection and half-typed values survive an update.
function patchChildren(parent, wanted) {
  const keyOf = (node) => node.dataset?.key ?? node.nodeName;
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const children = [...wanted.childNodes].map((node) => {
    const old = spare.get(keyOf(node))?.shift();
    return old ? patch(old, node) : node;
  });
  for (const nodes of spare.values()) nodes.forEach((node) => node.remove());
  let cursor = parent.firstChild;
  for (const child of children) {
    if (child === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(child, cursor);
  }
}

function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return node;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return node;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, wanted);
  return node;
}

function span(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 172800) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86400)}d`;
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long", hourCycle: "h23" });
const formats = {
  ago: (at) => `${span(Date.now() - at)} ago`,
  left: (at) => {
    const seconds = Math.ceil((at - Date.now()) / 1000);
    return seconds > 60 && seconds < 3600 ? `${Math.floor(seconds / 60)}m ${seconds % 60}s left` : `${span(seconds * 1000)} left`;
  },
  clock: (at) => (at.toDateString() === new Date().toDateString() ? "" : day.format(at) + " ") + clock.format(at),
};

function localize(root) {
  for (const time of root.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const text = formats[time.dataset.format](at);
    if (time.textContent !== text) time.textContent = text;
    time.title ||= full.format(at);
  }
}

// Each command has a line of its own, so that a late answer to one does not cover that to another.
function say(text, tone, line = document.createElement("p")) {
  line.textContent = text;
  line.className = tone;
  if (!line.isConnected) toast.append(line);
  if (tone !== "waiting") setTimeout(() => line.remove(), tone === "done" ? 5000 : 20000);
  return line;
}

// askReason gives null if the user cancels, and nothing after Escape.
function askReason(button) {
  const typed = main.querySelector("#reason").value;
  if (!button.dataset.confirm) return typed;
  dialog.querySelector("p").textContent = button.dataset.confirm;
  dialogYes.textContent = button.textContent;
  dialogReason.value = typed;
  dialog.showModal();
  // Not the close event: it comes a frame late, when the next question may be open, and would answer that.
  return new Promise((resolve) => (dialog.onsubmit = ({ submitter }) => resolve(submitter === dialogYes ? dialogReason.value : null)));
}

// The commands that have no answer yet.
const sending = new Set();

async function send(form, button) {
  // Read the form first: the command is about the page as it was at the click.
  const body = new URLSearchParams(new FormData(form, button));
  const { value: command, textContent: label } = button;
  if (sending.has(command)) return;
  if (sending.size && !("urgent" in button.dataset)) return say(`${label} was not sent: another command is still waiting.`, "refused");
  const reason = await askReason(button);
  if (reason === null) return;
  body.set("reason", reason);
  sending.add(command);
  // The reason is this command's alone, even if it is still waiting when the next is sent.
  const field = main.querySelector("#reason") ?? {};
  field.value = "";
  toast.querySelectorAll(":not(.waiting)").forEach((answered) => answered.remove());
  const line = say(`${label}: sent, and waiting for the controller…`, "waiting");
  try {
    const signal = AbortSignal.timeout(Number(document.body.dataset.answerTimeout));
    const response = await fetch(location.pathname, { method: "POST", body, signal });
    say(await response.text(), response.ok ? "done" : "refused", line);
    if (response.ok) form.reset();
  } catch {
    say(`${label}: the dashboard did not answer, so the command may not have been sent. Check that it is running.`, "refused", line);
  } finally {
    sending.delete(command);
  }
}

dialogReason.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  dialogYes.click();
});

function search(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  connect();
}

main.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.method === "post") send(event.target, event.submitter);
  else search(event.target);
});

main.addEventListener("input", ({ target }) => {
  if (target.type === "search") search(target.form);
});

document.addEventListener("keydown", (event) => {
  const box = main.querySelector("[type=search]");
  if (!box || event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [box, ...main.querySelectorAll("a.name")];
  const at = stops.indexOf(event.target);
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const target = event.key === "/" && at !== 0 ? box : move && at >= 0 && stops[at + move];
  if (!target) return;
  event.preventDefault();
  target.focus();
});

document.addEventListener("visibilitychange", connect);
addEventListener("pagehide", disconnect);
addEventListener("pageshow", connect);
localize(main);
setInterval(localize, 1000, main);
