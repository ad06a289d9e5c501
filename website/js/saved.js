// Answers and progress, in the browser's own storage. A reader may have turned that off.

const key = (exercise, part) => `softmax-tutorial/${exercise}/${part}`;

export function recall(exercise, part) {
  try {
    return localStorage.getItem(key(exercise, part));
  } catch {
    return null;
  }
}

export function remember(exercise, part, value) {
  try {
    localStorage.setItem(key(exercise, part), value);
    return true;
  } catch {
    return false;
  }
}

// Without this, a stale second tab would overwrite the work done in the first.
export function whenChangedElsewhere(exercise, part, update) {
  const refresh = () => update(recall(exercise, part));
  addEventListener("storage", (event) => event.key === key(exercise, part) && refresh());
  addEventListener("pageshow", (event) => event.persisted && refresh());
}
