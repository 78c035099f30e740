// Formatting of numbers.

export const formatNumber = (value) => value.toLocaleString("en");

export const formatCount = (count, noun) =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Format a proportion. Only an exact 0 or 1 gives "0%" or "100%". */
export function formatShare(count, total) {
  const percent = total ? Math.round((100 * count) / total) : 0;
  if (percent === 0 && count > 0) return "<1%";
  return percent === 100 && count < total ? ">99%" : `${percent}%`;
}

/** Round a score to the precision that is displayed, which the threshold is compared with. */
export const roundScore = (score) => Number(score.toFixed(2));
