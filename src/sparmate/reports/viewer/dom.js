// Making elements. Children that are strings become text nodes, so users' text is never read as markup.

function made(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** An element from a tag such as "button.primary". */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = made(document.createElement(name || "div"), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return made(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** Writes only what has changed, since this is called for every frame. */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
export const whole = (value) => WHOLE.format(Math.round(value) || 0);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Whether a key is free for the page, and is not meant for the control that has the focus. */
export function isShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return false;
  if (event.target.closest("textarea, select, dialog, input:not([type=range], [type=checkbox])")) return false;
  return !([" ", "Enter"].includes(event.key) && event.target.closest("button, a, summary, [type=checkbox]"));
}

/** A row of buttons of which one is chosen. `options` are [value, label] pairs. */
export function segments(label, options, chosen, onChange) {
  const element = h(".segments", { role: "group", "aria-label": label });
  element.choose = (value) => {
    element.value = value;
    options.forEach(([own], n) => element.children[n].setAttribute("aria-pressed", own === value));
  };
  const pick = (value) => {
    element.choose(value);
    onChange?.(value);
  };
  fill(element, options.map(([value, text]) => h("button", { type: "button", onclick: () => pick(value) }, text)));
  element.choose(chosen);
  return element;
}

/** Calls `draw(seconds since the last call)` for each frame in which the element is shown. */
export function animate(element, draw) {
  let last = null;
  let shown = false;
  const step = (now) => {
    if (!shown) return (last = null);
    draw(clamp((now - last) / 1000, 0, 0.25));
    last = now;
    requestAnimationFrame(step);
  };
  new ResizeObserver(() => {
    shown = element.clientWidth > 0;
    if (!shown || last !== null) return;
    last = performance.now();
    requestAnimationFrame(step);
  }).observe(element);
}

/** Gives a canvas a pixel for each of the screen's, and a context that counts in CSS pixels. */
export function sharpContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((n) => Math.round(n * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return context;
}
