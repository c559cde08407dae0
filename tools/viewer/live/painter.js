// Where the live page puts the views. Its numbers and one figure, the leading one, fill the window
// and keep their size, so that a control and its effect are in view together.

const LULL_MS = 300;

/** @type {Map<View, {order: number, span: View['span']}>} */
const USUAL_PLACES = new Map();

/**
 * Moves that view to just under the numbers, which are a lesson's readings or else the indicators.
 * @param {string} name
 * @param {boolean} readings
 */
function leadWith(name, readings) {
  for (const each of VIEWS) {
    if (!USUAL_PLACES.has(each)) USUAL_PLACES.set(each, { order: each.order, span: each.span });
    Object.assign(each, each.name === name ? { order: readings ? 2 : 11, span: 6 } : USUAL_PLACES.get(each));
  }
  VIEWS.sort((a, b) => a.order - b.order);
}

/**
 * Like `show`, but keeps the reader's place, and leaves the panels that are out of sight until
 * pictures stop coming.
 * @param {HTMLElement} root
 */
function painter(root) {
  let later = 0, leading = '';
  const inSight = (/** @type {Element} */ panel) => {
    const { top, bottom } = panel.getBoundingClientRect();
    return top < window.innerHeight && bottom > 0;
  };

  /** @param {Data[]} sides @param {Row} change @param {Set<Element>} spared */
  function steadily(sides, change, spared) {
    const anchor = window.scrollY ? [...root.children].find(inSight) : undefined, top = anchor?.getBoundingClientRect().top ?? 0;
    root.style.minHeight = `${window.scrollY + window.innerHeight}px`;
    show(root, sides, change, spared);
    if (anchor?.isConnected) window.scrollBy(0, anchor.getBoundingClientRect().top - top);
  }

  return (/** @type {Data[]} */ sides, /** @type {Row} */ change, /** @type {string} */ lead) => {
    const readings = Boolean(sides[0].readings), layout = JSON.stringify([lead, readings, sides.length]);
    const panels = layout === leading ? [...root.children] : [];
    const spared = new Set(panels.filter((panel) => !inSight(panel) && !panel.contains(document.activeElement)));

    leadWith(lead, readings);
    steadily(sides, change, spared);
    if (layout !== leading) {
      const roles = readings ? ['numbers', 'figure'] : [null, 'numbers', 'figure'];
      d3.select(root).selectAll('.panel').attr('data-leads', (_, i) => roles[Math.floor(i / sides.length)] ?? null);
      d3.select(root).classed('compared', sides.length > 1);
    }
    leading = layout;
    clearTimeout(later);
    later = window.setTimeout(() => steadily(sides, {}, new Set([...root.children].filter((panel) => !spared.has(panel)))), LULL_MS);
  };
}

/**
 * The menu of the leading figure.
 * @param {Nodes} parent
 * @param {string} current
 * @param {(name: string) => void} choose
 */
function leadMenu(parent, current, choose) {
  const names = VIEWS.flatMap(({ name }) => name ?? []).sort();
  menu(parent.text(''), 'Figure on top', names.map((name) => [name, name]), current, choose);
}
