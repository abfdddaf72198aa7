// Building elements, and bringing the page up to date without losing focus or half-typed text.
// Text only ever goes in as text nodes, so a name can never become markup.

const SVG_TAGS = new Set(["svg", "use", "g", "path", "rect", "circle", "ellipse", "line", "polyline", "text", "image"]);
const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown", "onfocus", "onsubmit"];

/** h("p.hint", {title: "x"}, "text", child). An absent child keeps its place, so its siblings keep theirs. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.append(...rest.flat(Infinity).map(node));
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "class") classes.push(...Object.keys(value).filter((key) => value[key]));
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (HANDLERS.includes(name) || name === "value" || name === "checked") element[name] = value;
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  if (classes.length) element.setAttribute("class", classes.join(" "));
  return element;
}

function node(child) {
  if (child instanceof Node) return child;
  return child == null || child === false ? document.createComment("") : document.createTextNode(child);
}

/** Make `parent` hold these children, reusing the nodes that it has. A new `data-key` makes a new node. */
export function patch(parent, children) {
  const old = [...parent.childNodes];
  children.map(node).forEach((fresh, place) => {
    if (place >= old.length) parent.append(fresh);
    else if (old[place].nodeName !== fresh.nodeName || old[place].dataset?.key !== fresh.dataset?.key) {
      old[place].replaceWith(fresh);
    } else if (fresh instanceof Element) update(old[place], fresh);
    else if (old[place].data !== fresh.data) old[place].data = fresh.data;
  });
  old.slice(children.length).forEach((extra) => extra.remove());
}

function update(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy allows styles to be set only this way.
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  const { value, checked } = fresh;
  patch(old, [...fresh.childNodes]);
  if (old.matches("input[type=checkbox]")) old.checked = checked;
  else if (old.matches("input:not([type=file]), select") && old !== document.activeElement) old.value = value;
}
