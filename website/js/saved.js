// Answers and progress, in the browser's own storage. A reader may have turned that off.

import { ROOT } from "./site.js";

export const PASSED = "passed";
export const FAILED = "not right yet";
export const UNTRIED = "not attempted";
export const PARTS = ["code", "state", "checked"]; // "checked" is the code that the state is about

// A host's pages all share one storage, so the key tells copies of the site apart.
const key = (exercise, part) => `softmax-tutorial:${ROOT.pathname}:${exercise}/${part}`;
const unsaved = new Map();
const listeners = [];

export function recall(exercise, part) {
  if (unsaved.has(key(exercise, part))) return unsaved.get(key(exercise, part));
  try {
    // Version 0.2.0 had one key for the host, and checked whatever code it had.
    const shared = `softmax-tutorial/${exercise}/${part === "checked" ? "code" : part}`;
    return localStorage.getItem(key(exercise, part)) ?? localStorage.getItem(shared);
  } catch {
    return null;
  }
}

// Returns whether it will outlast the page.
export function remember(exercise, parts) {
  for (const [part, value] of Object.entries(parts)) {
    try {
      localStorage.setItem(key(exercise, part), value);
      unsaved.delete(key(exercise, part));
    } catch {
      unsaved.set(key(exercise, part), value);
    }
  }
  for (const listener of listeners) listener();
  return unsaved.size === 0;
}

export function stateOf(exercise) {
  const [code, state, checked] = PARTS.map((part) => recall(exercise, part));
  if (!state || state === UNTRIED) return UNTRIED;
  return code === checked ? state : "changed since its last check";
}

// Now, and after any change. Without the events, a stale tab would overwrite another's work.
export function watch(listener) {
  listeners.push(listener);
  addEventListener("storage", listener);
  addEventListener("pageshow", (event) => event.persisted && listener());
  listener();
}
