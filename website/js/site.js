// What the other scripts share.

export const ROOT = new URL("../../", import.meta.url); // the scripts are in _static/js

export const LESSONS = COURSE.map(({ name, exercises }) => ({
  number: name.slice(0, 2),
  address: new URL(`notebooks/${name}.html`, ROOT).href,
  exercises,
}));

// Strings among the children go in as text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
