// A figure as a file.

/**
 * Saves a figure, with the caption and limits that the page has under it.
 * @param {SVGSVGElement} svg
 * @param {string} title
 * @param {'svg' | 'png'} type
 */
async function save(svg, title, type) {
  const link = document.createElement('a');
  link.download = `${title.toLowerCase().replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '')}.${type}`;
  const copy = d3.select(/** @type {SVGSVGElement} */ (svg.cloneNode(true))), margin = 12;
  const [across, down] = ['width', 'height'].map((side) => Number(copy.attr(side)));
  const caption = [...svg.parentElement?.querySelectorAll('.note, .limit') ?? []].flatMap((node) => wrapped(node.textContent ?? '', across));
  const width = across + 2 * margin, height = down + 18 * caption.length + 2 * margin;
  setLines(copy.append('text').attr('y', down + 16).attr('fill', COLOUR.grey), caption);
  copy.attr('viewBox', `${-margin} ${-margin} ${width} ${height}`).attr('width', width).attr('height', height)
    .select('rect').attr('x', -margin).attr('y', -margin);
  // XML cannot hold control characters, and a name can.
  const text = new XMLSerializer().serializeToString(copy.nodes()[0]).replace(/\p{Cc}/gu, ' ');
  let file = /** @type {?Blob} */ (new Blob([text], { type: 'image/svg+xml' }));

  if (type === 'png') {
    const image = new Image(), canvas = document.createElement('canvas');
    image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
    await image.decode();
    [canvas.width, canvas.height] = [3 * image.width, 3 * image.height];
    canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
    file = await new Promise((resolve) => { canvas.toBlob(resolve); });
  }
  if (!file) return;
  link.href = URL.createObjectURL(file);
  link.click();
  URL.revokeObjectURL(link.href);
}
