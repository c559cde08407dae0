// The command lines that reproduce what the live page shows.

/**
 * @param {Nodes} sidebar
 * @returns {Update}
 */
function commands(sidebar) {
  const box = sidebar.append('section').attr('aria-label', 'Command line');

  return ({ sides }) => {
    const each = box.selectAll('.command').data(sides).join((enter) => {
      const made = enter.append('div').attr('class', 'command');
      made.append('div').attr('class', 'row').append('h3');
      made.append('code');
      made.nodes().forEach((node) => button(d3.select(node).select('.row'), 'Copy', () => {
        navigator.clipboard.writeText(d3.select(node).select('code').text());
      }));
      return made;
    });
    each.select('h3').text((_, i) => (sides.length > 1 ? `To reproduce ${SIDE_NAMES[i]}` : 'To reproduce this'));
    // A word to a box, or lines would break at hyphens.
    each.select('code').selectAll('span').data(({ shown }) => shown?.command.split(/(?<= )/) ?? []).join('span').text(String);
  };
}
