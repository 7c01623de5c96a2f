// Keeps a page live. The server renders everything; this file patches what changed and shows local times.
"use strict";

const main = document.querySelector("main");
const dialog = document.querySelector("dialog");
const dialogReason = dialog.querySelector("input");
const dialogYes = dialog.querySelector("[value=yes]");
const toast = document.querySelector("#toast");
// All addresses are relative to this one, which holds the token or the path prefix.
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
  stream.addEventListener("renew", connect);
  stream.onerror = () => {
    reconnect(2000);
    signInIfNeeded();
  };
  watchdog = setTimeout(reconnect, silenceLimit, 0);
}

// A stream does not tell why it was refused. Loading the page again leads through the provider, and back here.
async function signInIfNeeded() {
  const response = await fetch("static/icon.svg", { method: "HEAD" }).catch(() => null);
  if (response?.status === 401) location.reload();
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
  // The way back stays open, since it cannot hit another release than the one shown. The next update undoes this.
  for (const button of main.querySelectorAll("[name=command]:not([data-urgent])")) button.disabled = true;
  watchdog = setTimeout(connect, delay);
}

function show(html) {
  const next = document.createElement("template");
  next.innerHTML = html;
  localize(next.content);
  const focused = document.activeElement;
  const before = sight();
  patchChildren(main, next.content);
  if (before.seen !== sight().seen) remember(before);
  // If the focused button has gone, the heading takes over. Another button would be under a finger that meant the first.
  if (focused !== document.activeElement) refocus(focused);
}

function refocus(element) {
  (element.isConnected && !element.disabled ? element : main.querySelector("h1"))?.focus({ preventScroll: true });
}

// An update can put an identical button under a finger that is on its way. So for this long, a press is
// about the page as it was, and the server answers with what has happened meanwhile.
const reactionTime = 3000;
// An update that follows the answer to a command this closely is taken for its effect.
const ownEcho = 1000;
let replaced = [];
let ownUntil = -Infinity;

function sight() {
  const commands = [...main.querySelectorAll("[name=command]")].map((button) => button.value);
  return { seen: main.querySelector("[data-seen]")?.dataset.seen, to: main.querySelector("[name=to]")?.value, commands };
}

function remember(old) {
  const now = performance.now();
  replaced = replaced.filter(({ until }) => until > now);
  // What follows from the user's own command is no surprise.
  if (now >= ownUntil) replaced.push({ ...old, until: now + reactionTime });
}

function sightFor(command) {
  return replaced.find(({ until, commands }) => until > performance.now() && commands.includes(command)) ?? sight();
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
const dayOfYear = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long", hourCycle: "h23" });
const formats = {
  ago: (at) => `${span(Date.now() - at)} ago`,
  left: (at) => {
    const seconds = Math.ceil((at - Date.now()) / 1000);
    return seconds > 60 && seconds < 3600 ? `${Math.floor(seconds / 60)}m ${seconds % 60}s left` : `${span(seconds * 1000)} left`;
  },
  clock: (at) => {
    const now = new Date();
    if (at.toDateString() === now.toDateString()) return clock.format(at);
    return `${(at.getFullYear() === now.getFullYear() ? day : dayOfYear).format(at)} ${clock.format(at)}`;
  },
};

function localize(root) {
  for (const time of root.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const text = formats[time.dataset.format](at);
    if (time.textContent !== text) time.textContent = text;
    time.title ||= full.format(at);
  }
  for (const field of root.querySelectorAll("[data-instant]")) {
    const at = new Date(field.dataset.instant);
    const local = new Date(at - at.getTimezoneOffset() * 60000).toISOString().slice(0, 19);
    if (field.getAttribute("value") !== local) field.setAttribute("value", local);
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
function askReason(button, label, question) {
  dialog.querySelector("p").textContent = question;
  dialogYes.textContent = label;
  dialogReason.value = "";
  dialogReason.required = "needsReason" in button.dataset;
  dialogReason.placeholder = dialogReason.required ? "Reason" : "Reason (optional)";
  dialog.showModal();
  // Not the close event: it comes a frame late, when the next question may be open, and would answer that.
  return new Promise((resolve) => {
    dialog.onsubmit = (event) => {
      const yes = event.submitter === dialogYes;
      event.preventDefault();
      if (yes && !dialogReason.reportValidity()) return;
      dialog.close();
      refocus(button);
      resolve(yes ? dialogReason.value : null);
    };
  });
}

async function post(body) {
  try {
    const signal = AbortSignal.timeout(Number(document.body.dataset.answerTimeout));
    const response = await fetch(location.pathname, { method: "POST", body, signal });
    // A proxy's own answer says nothing about the command.
    if (response.status < 500) return { ok: response.ok, text: await response.text() };
  } catch {
    // The same holds for no answer.
  }
  return { ok: false, text: "The dashboard did not answer, so the command may not have been sent. The page shows it if it was." };
}

// The commands that have no answer yet.
const sending = new Set();

async function send(form, button) {
  // Read the page first: the command is about it as it was at the click, however long the question stays open.
  const body = new URLSearchParams(new FormData(form, button));
  const { value: command, textContent: label } = button;
  const { seen, to } = sightFor(command);
  body.set("seen", seen);
  if (body.has("to")) body.set("to", to);
  if (sending.has(command)) return;
  if (sending.size && !("urgent" in button.dataset)) return say(`${label} was not sent: another command is still waiting.`, "refused");
  toast.querySelectorAll(":not(.waiting)").forEach((answered) => answered.remove());

  let { question } = button.dataset;
  if (!question || seen !== sight().seen) {
    const { ok, text } = await post(new URLSearchParams([...body, ["preview", ""]]));
    if (!ok) return say(text, "refused");
    if (dialog.open) return;
    question = text;
  }
  const reason = await askReason(button, label, question);
  if (reason === null) return;
  body.set("reason", reason);
  sending.add(command);
  const line = say(`${label}: sent, and waiting for the controller…`, "waiting");
  const { ok, text } = await post(body);
  sending.delete(command);
  say(text, ok ? "done" : "refused", line);
  if (!ok) return;
  form.reset();
  replaced = [];
  ownUntil = performance.now() + ownEcho;
}

dialogReason.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  dialogYes.click();
});

function search(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  // The fields have local time, and an address should mean the same to everyone.
  for (const field of form.querySelectorAll("[type=datetime-local]")) {
    if (field.value) query.set(field.name, new Date(field.value).toISOString());
  }
  history.replaceState(null, "", location.pathname + (query.size ? `?${query}` : ""));
  connect();
}

main.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.method === "post") send(event.target, event.submitter);
  else search(event.target);
});

main.addEventListener("input", ({ target }) => {
  if (target.form?.matches("[role=search]")) search(target.form);
});

document.addEventListener("keydown", (event) => {
  const box = main.querySelector("[type=search]");
  if (!box || box.closest(".filters") || event.ctrlKey || event.metaKey || event.altKey) return;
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
