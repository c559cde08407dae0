// Okabe and Ito's colours, which colour-blind readers can tell apart. Where a colour has a
// meaning, give it a shape or a dash as well.

const COLOUR = {
  blue: '#0072b2', orange: '#e69f00', green: '#009e73', purple: '#cc79a7', sky: '#56b4e9',
  red: '#d55e00', yellow: '#f0e442', ink: '#1d232a', grey: '#66717c', faint: '#e4e8ec',
};
const SERIES = [COLOUR.blue, COLOUR.orange, COLOUR.green, COLOUR.purple, COLOUR.sky, COLOUR.red, COLOUR.ink];

/** The colour of the series with that number, from 0. @param {number} i */
const seriesColour = (i) => SERIES[i % SERIES.length];

/**
 * A cell's colour, from its number alone, so that it is the same in every figure and page. Past the
 * palette, hues are a golden angle apart.
 * @param {number} cell
 */
const cellColour = (cell) => (cell < SERIES.length ? SERIES[cell - 1] : String(d3.hcl(137.508 * cell, 55, 40 + 14 * (cell % 3))));

/** The colour of a quantity, from 0 to 1. @param {number} share */
const ramp = (share) => d3.interpolateViridis(share);
