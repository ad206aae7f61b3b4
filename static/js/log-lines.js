// Draws a line of output. Its text only ever becomes text nodes, and its colours are set through
// the style object, which the content security policy allows.
export function drawLine({ position, at, spans }, address) {
  const line = document.createElement("div");
  Object.assign(line, { position, className: "line" });
  // The time is drawn by CSS, so that copying lines leaves it out.
  const link = document.createElement("a");
  Object.assign(link, { href: `${address}#at-${position}`, tabIndex: -1, title: at });
  link.dataset.time = at.split(" ")[1];
  link.ariaLabel = `Link to the line of ${link.dataset.time}`;
  const text = document.createElement("span");
  text.append(...spans.map(drawSpan));
  if (!spans.length) text.append(document.createElement("br"));
  line.append(link, text);
  return line;
}

function drawSpan([text, colour, ground, marks]) {
  // Browsers draw nothing for NUL, so it gets its symbol.
  const shown = text.replaceAll("\0", "␀");
  if (colour === null && ground === null && !marks.length) return shown;
  const span = document.createElement("span");
  span.textContent = shown;
  span.classList.add(...marks);
  for (const [name, value] of Object.entries({ colour, ground })) {
    if (value === null) continue;
    span.classList.add(name);
    span.style.setProperty(`--${name}`, Number.isInteger(value) ? `var(--ansi-${value % 8})` : value);
  }
  return span;
}

const MOST_MARKED = 2000;

// Marks each place that shows `wanted`, across changes of colour, without touching the lines.
export function markMatches(lines, wanted) {
  const marked = new Highlight();
  const pattern = new RegExp(wanted.replace(/[^\w\s]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`), "giu");
  for (const line of wanted ? lines : []) {
    for (const match of line.textContent.matchAll(pattern)) {
      if (marked.size >= MOST_MARKED) break;
      const range = new Range();
      range.setStart(...placeOf(line, match.index));
      range.setEnd(...placeOf(line, match.index + match[0].length));
      marked.add(range);
    }
  }
  CSS.highlights.set("found", marked);
}

function placeOf(line, offset) {
  const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && offset > texts.currentNode.length) offset -= texts.currentNode.length;
  return [texts.currentNode, offset];
}
